package dev.landfall.cli.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.source.Sources;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShardsTest {
    private final Pair pair = Pair.fromMariadb(
            "create table orders_00 (id int primary key, total decimal(5,2), at date)",
            "create table orders_01 (Note varchar(5), ID bigint primary key, total decimal(6,0))",
            "create table users (id int primary key)",
            "set sql_mode = ''",
            "insert into orders_00 values (1, 1.25, '0000-00-00'), (2, 2, null); insert into orders_01 values ('n', 1, 999999)");
    private final Landed landed = new Landed(pair.target());
    private final String first = pair.source().name();

    private static TestDatabase postgres(String... setUp) {
        TestDatabase shard = TestServer.postgres().newDatabase("tail");
        shard.execute(setUp);
        return shard;
    }

    @Test
    void matchingTablesBecomeOneWithAllTheirColumnsAndEqualIdsApart() {
        pair.sync("--merge", "orders_*", "--splits", "4").exits(0);
        assertThat(landed.rows("select tablename from pg_tables where schemaname = 'ods' order by 1"))
                .containsExactly("s_orders", "s_users");
        assertThat(landed.types("ods.s_orders"))
                .containsExactly("bigint", "numeric(8,2)", "date", "character varying(5)", "text");
        assertThat(landed.types("ods.s_users")).containsExactly("integer");
        assertThat(landed.rows("select _shard, id, total, note from ods.s_orders order by 1, 2"))
                .containsExactly(
                        first + ".orders_00|1|1.25|null",
                        first + ".orders_00|2|2.00|null",
                        first + ".orders_01|1|999999.00|n");
    }

    @Test
    void serversMergeInAnyOrderAsOneJobButAnotherSetIsAnotherJob() {
        TestDatabase other = postgres("create table orders_02 (id int primary key); insert into orders_02 values (1)");
        pair.sync("--merge", "orders_*", "--shard", other.url(), "--table", "orders")
                .exits(0);
        List<String> before = landed.rows("select _shard, id from ods.s_orders order by 1, 2");
        assertThat(before).hasSize(4).contains(other.name() + ".orders_02|1");
        new Pair(other, pair.target())
                .sync("--merge", "orders_*", "--shard", pair.source().url("mysql"), "--table", "orders")
                .exits(0);
        assertThat(landed.rows("select _shard, id from ods.s_orders order by 1, 2"))
                .isEqualTo(before);
        assertThat(pair.sync(
                                "--merge",
                                "orders_*",
                                "--shard",
                                postgres("create table orders_02 (id int primary key)")
                                        .url(),
                                "--table",
                                "orders")
                        .exits(2)
                        .err())
                .contains("another job");
    }

    @Test
    void eachShardKeepsItsOwnPositionAndANewOneIsReadWhole(@TempDir Path folder) throws IOException {
        String table = "create table t_%s (id integer primary key)";
        FileDatabase east = FileDatabase.sqlite(
                Files.createDirectory(folder.resolve("east")).resolve("shop.db"),
                table.formatted(0),
                "insert into t_0 values (1), (100)");
        FileDatabase west =
                FileDatabase.sqlite(folder.resolve("shop.db"), table.formatted(0), "insert into t_0 values (1), (2)");
        String[] job = {"--merge", "t_*", "--shard", west.url(), "--cursor", "id"};
        east.sync(pair.target(), job).exits(0);
        west.execute("insert into t_0 values (3)", table.formatted(1), "insert into t_1 values (1)");
        assertThat(east.sync(pair.target(), job).exits(0).counts()).startsWith(4L);
        assertThat(landed.rows(
                        "select count(*), count(distinct _shard) from ods.s_t where _shard ~ '^shop@\\w{8}\\.t_.$'"))
                .containsExactly("6|3");
    }

    @Test
    void aKeyThatTheUserNamesIsUniqueAcrossShards() {
        assertThat(pair.sync("--merge", "orders_*", "--table", "orders", "--key", "id", "--max-rejects", "5")
                        .exits(0)
                        .counts()
                        .get(2))
                .isPositive();
        assertThat(pair.target().count("ods.s_orders where id = 1")).isLessThan(2);
    }

    @Test
    void aRejectKeepsItsWholeRowAndItsShard() {
        pair.source().execute("set sql_mode = ''", "insert into orders_00 values (3, 3, '2020-00-15')");
        pair.sync("--merge", "orders_*", "--max-rejects", "1").exits(0);
        assertThat(landed.rejects())
                .containsExactly(
                        "id=3, _shard=%1$s.orders_00 (split 1, row 3) {\"id\":\"3\",\"total\":\"3.00\",\"at\":\"2020-00-15\",\"Note\":null,\"_shard\":\"%1$s.orders_00\"}"
                                .formatted(first));
    }

    @Test
    void theChangesOfEveryShardAreAppliedInOrderAndPurged() {
        Pair changes = Pair.fromPostgres(
                "create table log_0 (seq int primary key, op text, id int, v text); create table log_1 (like log_0 including all)",
                "insert into log_0 values (1, 'I', 1, 'a'), (2, 'U', 1, 'b')",
                "insert into log_1 values (1, 'I', 2, 'c'), (2, 'I', 3, 'd'), (3, 'D', 2, null)");
        changes.sync(
                        "--merge",
                        "log_*",
                        "--cursor",
                        "seq",
                        "--operation-column",
                        "op",
                        "--key",
                        "id",
                        "--purge-changes")
                .exits(0);
        assertThat(new Landed(changes.target()).rows("select id, v from ods.s_log order by 1"))
                .containsExactly("1|b", "3|d");
        assertThat(changes.source().count("log_0") + changes.source().count("log_1"))
                .isZero();
    }

    @Test
    void anExcludedTableStaysOutOfAMerge() {
        assertThat(pair.sync("--merge", "orders_*", "--exclude-table", "orders_01,users")
                        .exits(0)
                        .counts())
                .startsWith(2L);
    }

    @Test
    void aQueryRunsOnEveryShard() {
        TestDatabase other = postgres("create table users (id int); insert into users values (1)");
        pair.sync("--shard", other.url(), "--query", "select count(*) as n from users", "--target-table", "ods.q")
                .exits(0);
        assertThat(landed.rows("select _shard, n from ods.q order by n"))
                .containsExactly(first + ".q|0", other.name() + ".q|1");
    }

    @Test
    void whatCannotBeMergedIsRefusedAndNothingLands() {
        assertThat(pair.sync("--shard", pair.source().url("mysql")).exits(2).err())
                .contains("the same database");
        assertThat(pair.sync("--merge", "nothing_*").exits(2).err()).contains("matches no table");
        assertThat(pair.sync("--merge", "users=orders_*").exits(2).err()).contains("has a table users");
        assertThat(pair.sync("--merge", "a=orders_*", "--merge", "b=*_00")
                        .exits(2)
                        .err())
                .contains("orders_00 matches");
        assertThat(pair.sync("--shard", postgres().url() + "_gone").exits(2).err())
                .contains("--shard cannot be opened");
        TestDatabase other = postgres("create table users (id date primary key)");
        Outcome clash = Outcome.of(pair.arguments("sync", "--shard", other.url(), "--table", "users"))
                .exits(2);
        assertThat(clash.out() + clash.err())
                .contains("column id", other.name() + ".users")
                .doesNotContain(other.password());
        assertThat(pair.target().count("pg_tables where schemaname = 'ods'")).isZero();
    }

    @Test
    void theCommandThatRerunsAFailureHasNoShardsPassword() {
        TestDatabase other = postgres("create table users (id date primary key)");
        Outcome outcome = Outcome.of(pair.arguments("sync", "--shard", other.url()));
        assertThat(outcome.out() + outcome.err())
                .contains("--shard " + other.url().replace(":" + other.password(), ""))
                .doesNotContain(other.password());
    }

    @Test
    void splitsPlannedForOtherShardsAreNeverRead() {
        Options options = Options.of(
                OptionCatalog.ALL, Map.of("source", List.of(pair.source().url()), "merge", List.of("orders_*")));
        try (Source source = Sources.open(options)) {
            Scan before = source.scan(source.tables().get(0), Selection.ALL);
            SplitPlan plan = before.split(new SplitHints(2, null, null));
            assertThat(plan.resumable()).isTrue();
            pair.source().execute("create table orders_02 like orders_00");
            Scan after = source.scan(source.tables().get(0), Selection.ALL);
            assertThat(after.schema()).isNotEqualTo(before.schema());
            assertThatThrownBy(() -> after.open(plan.splits().get(0))).hasMessageContaining("have changed");
        }
    }
}
