package dev.landfall.cli.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Pair;
import dev.landfall.cli.support.Watcher;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MariadbCrashIT {
    private static final String ROWS = "create table t as select g as id, 'old' as v from generate_series(1, 6000) g";
    private static final String STATE = "select concat(count(*), ' ', min(v), ' ', max(v)) from s_t";

    /** A pair whose ledger exists, from a load of another table. */
    private static Pair pair() {
        Pair pair = Mariadb.fromPostgres(ROWS, "create table other (id int)");
        pair.sync("--table", "other").exits(0);
        pair.source().execute("drop table other");
        return pair;
    }

    /** Holds a run still as it records an intent ({@code insert}), or once the DDL is done ({@code delete}). */
    private static void killAt(Pair pair, String event, Runnable meanwhile, String... options) throws Exception {
        TestDatabase target = pair.target();
        target.execute("create trigger gate before " + event
                + " on _landfall_intents for each row do get_lock(database(), 600)");
        try (Connection holder = target.connect();
                Statement statement = holder.createStatement()) {
            statement.execute("do get_lock(database(), 0)");
            try (LandfallProcess process = new LandfallProcess(pair.arguments("sync", options))) {
                Await.until(
                        "the run reaches the gate",
                        () -> target.count(
                                        "information_schema.processlist where db = database() and state = 'User lock'")
                                > 0);
                meanwhile.run();
                process.kill();
            }
        }
        target.execute("drop trigger gate");
        Await.until(
                "the server notices the death",
                () -> target.count(
                                "information_schema.processlist where db = database() and info is null"
                                        + " and exists (select 1 from _landfall_runs r where is_used_lock(concat(session_tag, ' ', processlist.id)))")
                        == 0);
    }

    @ParameterizedTest
    @CsvSource({"insert, --channels, 1", "delete, --channels, 1", "delete, --post-sql, do 1"})
    void aFirstAppendLandsOnceInATableThatStaysLandfalls(String event, String option, String value) throws Exception {
        Pair pair = pair();
        String[] options = {"--mode", "append", option, value};
        killAt(pair, event, () -> pair.sync(options).exits(4), options);
        pair.sync(options).exits(0);
        assertThat(pair.target().value(STATE)).isEqualTo("6000 old old");
        assertThat(pair.target().count("_landfall_schema_changes where target_table = 's_t'"))
                .isOne();
        assertThat(
                        pair.target()
                                .value(
                                        "select json_value(model, '$.usersOwn') in ('false', '0') from _landfall_tables where target_table = 's_t'"))
                .isEqualTo("1");
        Mariadb.assertNothingLeftBehind(pair);
    }

    @ParameterizedTest
    @ValueSource(strings = {"insert", "delete"})
    void aReaderSeesWholeTablesAcrossAKilledSwap(String event) throws Exception {
        Pair pair = pair();
        pair.sync().exits(0);
        pair.source().execute("update t set v = 'new'");
        try (Watcher watcher = new Watcher(pair.target(), STATE)) {
            killAt(pair, event, () -> {});
            pair.sync().exits(0);
            assertThat(watcher.answersUpTo("6000 new new")).containsOnly("6000 old old", "6000 new new");
        }
        Mariadb.assertNothingLeftBehind(pair);
    }

    @ParameterizedTest
    @ValueSource(strings = {"insert", "delete"})
    void aColumnAddedByAKilledRunIsLoggedAndFilled(String event) throws Exception {
        Pair pair = pair();
        String[] options = {"--mode", "append", "--cursor", "id"};
        pair.sync(options).exits(0);
        pair.source().execute("alter table t add w int default 7");
        killAt(pair, event, () -> {}, options);
        pair.sync(options).exits(0);
        assertThat(pair.target().value("select concat(count(*), ' ', sum(w)) from s_t"))
                .isEqualTo("6000 42000");
        assertThat(pair.target().count("_landfall_schema_changes where ddl like 'ALTER%'"))
                .isOne();
        Mariadb.assertNothingLeftBehind(pair);
    }

    @Test
    void aHalfCreatedLedgerIsFinishedAndLeftoverTablesAreSweptUp() {
        Pair pair = pair();
        pair.target()
                .execute(
                        "delete from _landfall_format",
                        "drop table _landfall_intents",
                        "create table _landfall_old_1 (id int)");
        pair.sync().exits(0);
        Mariadb.assertNothingLeftBehind(pair);
    }
}
