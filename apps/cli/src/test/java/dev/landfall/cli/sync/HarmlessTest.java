package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What users keep in and around their tables comes through a sync unharmed. */
class HarmlessTest {
    private final Pair pair = Pair.fromPostgres(
            "create table t (id int primary key, v int, secret text); insert into t values (1, 1, 'x'), (2, 2, 'y'), (3, 3, 'z')");
    private final TestDatabase target = pair.target();

    @Test
    void aRejectedRowDoesNotCascadeIntoTheTablesThatReferToIt() {
        pair.sync().exits(0);
        target.execute(
                "alter table ods.s_t add check (v > 0); create table notes (id int references ods.s_t on delete cascade); insert into notes values (1)");
        pair.source().execute("update t set v = -1 where id = 1; delete from t where id = 3");

        pair.sync("--max-rejects", "1").exits(0);

        assertThat(target.count("notes")).isEqualTo(1);
        assertThat(target.column("select id from ods.s_t order by 1")).containsExactly("1", "2");
    }

    @Test
    void aForeignKeyThatForbidsAReplaceIsNamedWithTheRemedies() {
        pair.sync().exits(0);
        target.execute("create table notes (id int references ods.s_t); insert into notes values (1)");
        pair.source().execute("delete from t where id = 1");

        assertThat(pair.sync().exits(1).err()).contains("notes still refers", "notes_id_fkey ON DELETE CASCADE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "upsert"})
    void aTableThatInheritsKeepsItsRows(String mode) {
        pair.sync().exits(0);
        target.execute("create table archive () inherits (ods.s_t); insert into archive (id, v) values (4, 99)");
        pair.source().execute("insert into t values (4, 4)");

        pair.sync("--mode", mode).exits(0);

        assertThat(target.value("select v from archive")).isEqualTo("99");
        assertThat(target.count("only ods.s_t")).isEqualTo(4);
    }

    @Test
    void aDatabaseThatIsItsOwnTargetNeverReadsWhatItWrites() {
        Pair itself = new Pair(pair.source(), pair.source());

        assertThat(itself.sync("--target-table", "public.t", "--mode", "replace", "--where", "id = 1")
                        .exits(2)
                        .err())
                .contains("both read and written");
        itself.sync().exits(0);

        assertThat(itself.sync().exits(0).counts()).containsExactly(3L, 3L, 0L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"secrt", "t.secrt", "tt.secret"})
    void aMisspeltExclusionLetsNothingThroughWhateverBecomesOfOtherTables(String typo) {
        pair.source().execute("create table other (id int); create table broken ()");
        target.execute("create schema ods; create table ods.s_other (id int)");

        assertThat(pair.sync("--exclude-column", typo, "--table", "t,other,broken")
                        .exits(2)
                        .err())
                .contains("matches no column");

        assertThat(target.count("pg_tables where tablename = 's_t'")).isZero();
    }

    @Test
    void norDoesAMysqlServerWriteToItsSourceThroughAnotherDatabase() {
        Pair server = Pair.of(TestServer.mariadb(), TestServer.mariadb(), "create table t (id int)");

        assertThat(server.sync("--target-table", server.source().name() + ".t", "--mode", "replace")
                        .exits(2)
                        .err())
                .contains("both read and written");
    }

    @Test
    void aNewShardDoesNotMakeMergedRowsLandAgainUnderOtherLabels() {
        pair.sync("--merge", "t*", "--cursor", "v").exits(0);
        String shard = Pair.fromPostgres("create table t (id int primary key, v int, secret text)")
                .source()
                .url();

        assertThat(pair.sync("--merge", "t*", "--cursor", "v", "--shard", shard, "--take-over")
                        .exits(2)
                        .err())
                .contains("_shard", "--mode replace");
        pair.sync("--merge", "t*", "--cursor", "v", "--shard", shard, "--take-over", "--mode", "replace")
                .exits(0);
        pair.sync("--merge", "t*", "--cursor", "v", "--shard", shard).exits(0);

        assertThat(target.count("ods.s_t")).isEqualTo(3);
    }

    @Test
    void leavingAColumnOutLaterSaysThatItsValuesRemain() {
        pair.sync("--mode", "upsert").exits(0);

        assertThat(pair.sync("--mode", "upsert", "--exclude-column", "secret")
                        .exits(0)
                        .out())
                .contains("secret is left out", "Earlier rows keep");
    }

    @Test
    void aViewThatJoinsTwoWidenedTablesSurvives() {
        pair.source().execute("create table u as select * from t");
        pair.sync().exits(0);
        target.execute("create view both_ids as select t.id, u.id as other from ods.s_t t join ods.s_u u using (v)");
        pair.source().execute("alter table t alter id type bigint; alter table u alter id type bigint");

        pair.sync("--channels", "2").exits(0);

        assertThat(target.value("select distinct concat(pg_typeof(id), pg_typeof(other)) from both_ids"))
                .isEqualTo("bigintbigint");
    }

    @Test
    void aKeylessTableInAPublicationCanStillBeReplaced() {
        pair.source().execute("alter table t drop constraint t_pkey");
        pair.sync().exits(0);
        target.execute("create publication p for table ods.s_t");

        pair.sync().exits(0);

        assertThat(target.count("pg_publication_tables where tablename = 's_t'"))
                .isEqualTo(1);
    }

    @Test
    void aRowThatATriggerDropsIsNotCountedAsWritten() {
        target.execute(
                "create table t (id int, v int, secret text)",
                "create function odd() returns trigger language plpgsql as 'begin return case when new.id % 2 = 1 then new end; end'",
                "create trigger odd before insert on t for each row execute function odd()");

        JsonNode table = pair.sync("--target-table", "public.t", "--mode", "append")
                .exits(0)
                .table();

        assertThat(Stream.of("read", "written", "filtered")
                        .map(count -> table.get(count).asInt()))
                .containsExactly(3, 2, 1);
    }

    @Test
    void anIdentityColumnThatAnUpsertCannotSetIsRefusedBeforeTheCopy() {
        target.execute("create table t (id int generated always as identity, v int unique, secret text)");

        Outcome outcome = pair.sync("--target-table", "public.t", "--mode", "upsert", "--key", "v")
                .exits(2);

        assertThat(outcome.err()).contains("identity column", "--exclude-column");
        assertThat(outcome.counts()).containsOnly(0L);
    }

    @Test
    void aTableThatWasRenamedToKeepItStaysBesideTheNewOne() {
        Pair pair = Pair.fromPostgres("create table t (id int primary key)", "insert into t values (1)");
        for (String mode : List.of("replace", "upsert", "append")) {
            pair.sync("--mode", mode).exits(0);
            pair.target().execute("alter table ods.s_t rename to kept_" + mode);
        }
        pair.sync().exits(0);

        pair.assertEqual("t", "id");
        assertThat(pair.target().count("pg_indexes where schemaname = 'ods'")).isEqualTo(4);
    }
}
