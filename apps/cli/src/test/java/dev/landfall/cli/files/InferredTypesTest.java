package dev.landfall.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.api.FakeApi;
import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An inferred column of numbers, dates or booleans keeps its type once it has landed. */
class InferredTypesTest {
    @TempDir
    Path folder;

    private Drop drop(String server) {
        Drop drop = new Drop(
                folder, (server.equals("postgres") ? TestServer.postgres() : TestServer.mariadb()).newDatabase("dw"));
        if (server.equals("postgres")) {
            drop.target().execute("alter database " + drop.target().name() + " set search_path = ods");
        }
        return drop;
    }

    private static String typeOf(Drop drop, String column) {
        return drop.target()
                .value(
                        "select data_type from information_schema.columns where table_name = 'sales' and column_name = '%s' and table_schema in ('ods', '%s')"
                                .formatted(column, drop.target().name()));
    }

    private static List<String> rejects(Drop drop) {
        return drop.onTarget("rejects", "export").exits(0).out().lines().toList();
    }

    @ParameterizedTest
    @CsvSource({"postgres, append", "postgres, upsert", "postgres, replace", "mariadb, append", "mariadb, replace"})
    void anOddValueIsARejectAndAViewKeepsItsAnswer(String server, String mode) throws IOException {
        Drop drop = drop(server);
        String[] options = {"--mode", mode, "--key", "id"};
        drop.write("sales_20260101.csv", "id;amount\n1;9,50\n2;100,00\n");
        drop.sync("sales_*.csv", options).exits(0);
        drop.target().execute("create view most as select round(max(amount), 2) as amount from sales");
        drop.write("sales_20260102.csv", "id;amount\n3;-\n4;2,50\n5;1.234\n");

        drop.sync("sales_*.csv", options).exits(3);

        assertThat(drop.rows("select amount from most")).containsExactly("100.00");
        assertThat(rejects(drop)).singleElement().asString().contains("line 2", "--null-text", "--type-map");

        assertThat(drop.sync("sales_*.csv", "--mode", mode, "--key", "id", "--null-text", "-")
                        .exits(0)
                        .counts())
                .containsExactly(3L, 3L, 0L);
        assertThat(drop.rows("select id, round(amount, 2) from sales where id > 2 order by id"))
                .containsExactly("3,null", "4,2.50", "5,1234.00");
    }

    @Test
    void aFollowedFolderGoesOnPastAnOddValue() throws IOException, InterruptedException {
        Drop drop = drop("postgres");
        Map<String, String> options =
                Map.of("source", folder + "/sales_*.csv", "target-table", "ods.sales", "settle", "0");
        drop.write("sales_1.csv", "id,amount\n1,9.50\n");
        try (Following following = new Following(new Pair(drop.target(), drop.target()), options)) {
            following.poll();
            drop.write("sales_2.csv", "id,amount\n2,-\n3,100.00\n");
            following.poll();
        }

        assertThat(drop.rows("select max(amount) from sales")).containsExactly("100.00");
        assertThat(rejects(drop)).hasSize(1);
    }

    @Test
    void aColumnOfTextThatTheUserConvertsKeepsItsNewType() throws IOException {
        Drop drop = drop("postgres");
        drop.write("sales_1.csv", "id;amount\n1;-\n");
        drop.sync("sales_*.csv").exits(0);
        drop.target().execute("alter table sales alter amount type numeric using nullif(amount, '-')::numeric");
        drop.write("sales_2.csv", "id;amount\n2;-\n3;2,50\n");

        drop.sync("sales_*.csv", "--max-rejects", "1").exits(0);

        assertThat(drop.rows("select count(*), sum(amount) from sales")).containsExactly("2,2.50");
    }

    @Test
    void numbersAndDatesStillWidenBesideAnOddValue() throws IOException {
        Drop drop = drop("postgres");
        drop.write("sales_1.csv", "id;amount;day;paid\n1;7;24.03.2026;true\n");
        drop.sync("sales_*.csv").exits(0);
        drop.write(
                "sales_2.csv",
                "id;amount;day;paid\n2;007;01.04.2026;true\n3;1;soon;true\n4;1;01.04.2026;1\n5;2,50;03.04.2026 10:00;FALSE\n");

        assertThat(drop.sync("sales_*.csv", "--max-rejects", "3").exits(0).counts())
                .containsExactly(4L, 1L, 3L);

        assertThat(drop.rows("select id, amount, day, paid from sales order by id"))
                .containsExactly("1,7,2026-03-24 00:00:00,t", "5,2.50,2026-04-03 10:00:00,f");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aRejectIsReplayedAsNullOrAsTextAndOtherwiseStaysOpen(String server) throws IOException {
        Drop drop = drop(server);
        drop.write("sales_1.csv", "id,zip\n1,10115\n");
        drop.sync("sales_*.csv").exits(0);
        drop.write("sales_2.csv", "id,zip\n2,01067\n3,-\n");
        drop.sync("sales_*.csv", "--max-rejects", "2").exits(0);
        String exported =
                drop.write("rejects.txt", String.join("\n", rejects(drop))).toString();

        drop.onTarget("rejects", "replay", exported, "--null-text", "-").exits(3);
        assertThat(drop.rows("select id, zip from sales order by id")).containsExactly("1,10115", "3,null");

        drop.write("sales_3.csv", "id,zip\n4,04109\n");
        drop.sync("sales_*.csv", "--type-map", "zip=text").exits(0);
        drop.onTarget("rejects", "replay", exported).exits(0);
        assertThat(drop.rows("select id, zip from sales order by id"))
                .containsExactly("1,10115", "2,01067", "3,null", "4,04109");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aColumnThatHasOnlyBeenNullTakesTheTypeOfItsFirstValues(String server) throws IOException {
        Drop drop = drop(server);
        drop.write("sales_1.csv", "id,amount,day,note\n1,,,\n");
        drop.sync("sales_*.csv").exits(0);
        drop.target().execute("create view amounts as select amount from sales", "update sales set note = 'checked'");
        drop.write("sales_2.csv", "id,amount,day,note\n2,9.50,,\"1,50\"\n3,100.00,,\n");
        drop.sync("sales_*.csv").exits(0);
        drop.write("sales_3.csv", "id,amount,day,note\n4,,2026-01-31,\n");
        drop.sync("sales_*.csv").exits(0);

        assertThat(drop.rows("select round(max(amount), 2) from amounts")).containsExactly("100.00");
        assertThat(typeOf(drop, "day")).isEqualTo("date");
        assertThat(drop.rows("select note from sales where id < 3 order by id")).containsExactly("checked", "1,50");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void theTypesHoldForAJobThatTakesTheTableOver(String server) throws IOException {
        Drop drop = drop(server);
        drop.write("old/sales.csv", "id,amount,paid,at\n1,9,true,2026-01-01T10:00Z\n");
        drop.sync("old/sales.csv").exits(0);
        drop.write(
                "new/sales.csv",
                "id,amount,paid,at\n2,007,true,\n3,1,1,\n4,1,true,never\n5,2.50,false,2026-01-02T10:00Z\n");

        assertThat(drop.sync("new/sales.csv", "--take-over", "--max-rejects", "3", "--transform", "filter(id > 0)")
                        .exits(0)
                        .counts())
                .containsExactly(4L, 1L, 3L);

        assertThat(List.of(typeOf(drop, "amount"), typeOf(drop, "paid"), typeOf(drop, "at")))
                .noneMatch(type -> type.endsWith("text"));
        assertThat(drop.rows("select round(amount, 2) from sales where id = 5")).containsExactly("2.50");
    }

    @Test
    void anEmptyColumnGetsItsTypeFromAnotherJobToo() throws IOException {
        Drop drop = drop("postgres");
        drop.write("old/sales.csv", "id,amount,code\n1,,A9\n");
        drop.sync("old/sales.csv").exits(0);
        drop.write("new/sales.csv", "id,amount,code\n2,9.50,1.50e3\n3,100.00,\n");

        drop.sync("new/sales.csv", "--take-over").exits(0);

        assertThat(drop.rows("select max(amount), min(code) from sales")).containsExactly("100.00,1.50e3");
    }

    @Test
    void aColumnThatAStepMakesTextOfTakesAnyValue() throws IOException {
        Drop drop = drop("postgres");
        String[] options = {"--select", "phone as number", "--transform", "mask(number, 0, 2)"};
        drop.write("sales_1.csv", "phone,n\n5550101,1\n");
        drop.sync("sales_*.csv", options).exits(0);
        drop.write("sales_2.csv", "phone,n\n+49 30,-\n");
        drop.sync("sales_*.csv", options).exits(0);

        assertThat(drop.rows("select number from sales")).containsExactlyInAnyOrder("*****01", "****30");
    }

    @Test
    void anApisStringsAreRejectsUntilTheyStandForNull() {
        Drop drop = drop("postgres");
        try (FakeApi api = new FakeApi()) {
            String[] sync = {
                "sync", api.url("/sales"), drop.target().url(), "--target-table", "ods.sales", "--null-text", "?"
            };
            api.answers(call -> call.reply("[{\"id\":1,\"amount\":9.5}]"));
            Outcome.of(sync).exits(0);
            api.answers(call -> call.reply("[{\"id\":1,\"amount\":\"n/a\"},{\"id\":2,\"amount\":\"100.00\"}]"));
            Outcome.of(sync).exits(3);
            sync[sync.length - 1] = "n/a";
            Outcome.of(sync).exits(0);
        }

        assertThat(typeOf(drop, "amount")).isEqualTo("numeric");
        assertThat(drop.rows("select id, amount from sales order by id")).containsExactly("1,null", "2,100.00");
    }
}
