package dev.landfall.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A value that is no number or date, in a column that the target keeps as one. */
class OddValuesTest {
    private static final String GERMAN =
            "id;amount;day\n1;1.234;03.04.2026\n2;n/a;04.04.2026\n3;2,50;soon\n4;7,25;24.04.2026\n";

    @TempDir
    Path folder;

    private static void assertOnlyTheOddRowsAreRejected(Drop drop, Outcome outcome, String query) {
        assertThat(outcome.exits(0).counts()).containsExactly(4L, 2L, 2L);
        assertThat(drop.rows(query)).containsExactly("1,1234.00,2026-04-03", "4,7.25,2026-04-24");
        assertThat(outcome.out()).doesNotContain("is text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void theOtherValuesReachATableOfTheUsersAsInACleanFile(String server) throws IOException {
        Drop drop = new Drop(
                folder,
                (server.equals("postgres") ? TestServer.postgres() : TestServer.mariadb()).newDatabase("warehouse"));
        drop.target().execute("create table sales (id int, total decimal(10,2), day date)");
        drop.write("sales.csv", GERMAN);
        String table = (server.equals("postgres") ? "public" : drop.target().name()) + ".sales";

        assertOnlyTheOddRowsAreRejected(
                drop,
                drop.sync(
                        "sales.csv",
                        "--target-table",
                        table,
                        "--mode",
                        "append",
                        "--map-column",
                        "amount=total",
                        "--max-rejects",
                        "2"),
                "select id, total, day from sales order by id");
    }

    @Test
    void soTheyDoUnderATypeMapBesideATransformOfAnotherColumn() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("sales.csv", GERMAN);

        assertOnlyTheOddRowsAreRejected(
                drop,
                drop.sync(
                        "sales.csv",
                        "--type-map",
                        "amount=numeric(10,2)",
                        "--type-map",
                        "day=date",
                        "--transform",
                        "filter(id > 0)",
                        "--max-rejects",
                        "2"),
                "select id, amount, day from ods.sales order by id");
    }

    @Test
    void soTheyDoUnderAModelThatLeavesSomeTypesOpen() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("sales.csv", GERMAN);
        Path model = drop.write(
                "model.yaml", "columns: [{name: id}, {name: amount, type: 'numeric(10,2)'}, {name: day, type: date}]");

        assertOnlyTheOddRowsAreRejected(
                drop,
                drop.sync("sales.csv", "--model", model.toString(), "--max-rejects", "2"),
                "select id, amount, day from ods.sales order by id");
    }

    @Test
    void aTableThatIsKeptTakesThemAndIsNotWidenedByALaterCleanFile() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("sales_1.csv", "id;amount\n1;1,50\n");
        drop.sync("sales_*.csv").exits(0);

        drop.write("sales_2.csv", "id;amount\n" + "9;n/a\n".repeat(50) + "2;1.234\n3;2,50\n");
        assertThat(drop.sync("sales_*.csv", "--on-schema-change", "keep", "--max-rejects", "50")
                        .exits(0)
                        .counts())
                .containsExactly(52L, 2L, 50L);
        drop.write("sales_3.csv", "id;amount\n4;0,25\n");
        drop.sync("sales_*.csv").exits(0);

        assertThat(drop.rows("select sum(amount) from ods.sales")).containsExactly("1238.25");
    }

    @Test
    void aTransformOfTheColumnItselfStillGetsItsText() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("sales.csv", "id,amount\n1,2.5\n2,n/a\n");

        drop.sync("sales.csv", "--type-map", "amount=numeric", "--transform", "filter(amount != 'n/a')")
                .exits(0);

        assertThat(drop.rows("select id, amount from ods.sales")).containsExactly("1,2.5");
    }

    @Test
    void aNumberWithTwoMeaningsIsAskedAbout() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("sales.csv", "id;amount\n1;1.234\n2;n/a\n");

        assertThat(drop.sync("sales.csv", "--type-map", "amount=numeric", "--max-rejects", "1")
                        .exits(2)
                        .out())
                .contains("--decimal-mark");
    }

    @Test
    void aReplayedRowThatGoesWithItsFilesOtherRowsIsARejectAgain() throws IOException {
        Drop drop = Drop.into(folder);
        String[] options = {"--type-map", "amount=numeric", "--max-rejects", "1", "--reload"};
        drop.write("sales.csv", "id,amount\n1,2.5\n2,n/a\n");
        for (int load = 0; load < 2; load++) {
            drop.sync("sales.csv", options).exits(0);
            String mended =
                    drop.onTarget("rejects", "export").exits(0).out().replace("\"amount\":\"n/a\"", "\"amount\":\"0\"");
            drop.onTarget("rejects", "replay", drop.write("mended.txt", mended).toString())
                    .exits(0);

            assertThat(drop.rows("select id, amount from ods.sales order by id"))
                    .containsExactly("1,2.5", "2,0");
        }
    }
}
