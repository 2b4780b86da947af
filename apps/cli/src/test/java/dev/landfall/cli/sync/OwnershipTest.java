package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnershipTest {
    private final Pair pair = Pair.fromMariadb("create table t (id int primary key)", "insert into t values (1), (2)");

    @Test
    void aTableThatLandfallDidNotCreateIsLeftAlone() {
        pair.target().execute("create schema ods; create table ods.s_t as select 9 as id");

        assertThat(pair.sync("--take-over").exits(2).err())
                .contains("ods.s_t", "did not create", "--mode", "--target-table");
        assertThat(pair.target().value("select id from ods.s_t")).isEqualTo("9");
    }

    @Test
    void soIsOneThatTookTheNameOfLandfalls() {
        pair.sync().exits(0);
        pair.target().execute("drop table ods.s_t; create table ods.s_t as select 9 as id");

        assertThat(pair.sync().exits(2).err()).contains("did not create");
    }

    @Test
    void aDroppedTableIsCreatedAgain() {
        pair.sync().exits(0);
        pair.target().execute("drop table ods.s_t");

        pair.sync("--where", "id = 1").exits(0);

        assertThat(pair.target().value("select id from ods.s_t")).isEqualTo("1");
    }

    @Test
    void anotherJobIsRefusedWithTheDifferenceUntilItTakesOver() {
        pair.sync().exits(0);

        assertThat(pair.sync("--where", "id = 1").exits(2).err())
                .contains("--where is unset, not \"id = 1\"", "--take-over");
        assertThat(pair.onTarget("status", "--json").table().get("status").asString())
                .isEqualTo("published");
        pair.assertEqual("t", "id");

        pair.sync("--where", "id = 1", "--take-over").exits(0);
        pair.sync("--where", "id = 1").exits(0);
        pair.sync().exits(2);
    }

    @Test
    void anotherQueryIsAnotherJob() {
        pair.sync("--query", "select id from t", "--target-table", "q").exits(0);

        assertThat(pair.sync("--query", "select id + 1 as id from t", "--target-table", "q")
                        .exits(2)
                        .err())
                .contains("--query");
    }

    @Test
    void anotherDatabaseUnderTheSameNameIsAnotherJob() {
        pair.sync().exits(0);
        TestDatabase other =
                Pair.fromMariadb("create table t (id int primary key)").source();

        assertThat(new Pair(other, pair.target()).sync().exits(2).err()).contains("source server");
    }

    @Test
    void anotherDriverHostNameOrChannelCountIsTheSameJob() {
        pair.sync().exits(0);
        String source = pair.source().url("mysql").replace("127.0.0.1", "localhost");

        Outcome.of("sync", source, pair.target().url(), "--name", "s", "--channels", "1")
                .exits(0);
    }

    @Test
    void aLedgerFromALaterReleaseIsNotTouched() {
        pair.sync().exits(0);
        pair.target().execute("insert into _landfall.format values (99)");

        assertThat(pair.sync().exits(2).err()).contains("format 99", "Upgrade");
    }

    @Test
    void aRefusedTableIsReportedWithTheModeThatItWasToHave() {
        pair.sync().exits(0);

        for (String mode : List.of("upsert", "replace")) {
            assertThat(pair.sync("--where", "id = 1", "--mode", mode)
                            .exits(2)
                            .table()
                            .get("mode")
                            .asString())
                    .isEqualTo(mode);
        }
    }
}
