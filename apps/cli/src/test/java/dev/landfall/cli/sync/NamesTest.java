package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Pair;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class NamesTest {

    @Test
    void everyColumnLandsApartWhateverItIsCalled() {
        Pair pair = Pair.fromPostgres(
                "create schema \"Sales\"", """
                create table "Sales"."Order" ("ID" int primary key, "id" int, "select" int, "2nd" int, "a b" int,
                  "x""y" int, "_run_id" int, "wh?t {x}; --" int)""", "insert into \"Sales\".\"Order\" values (1, 2, 3, 4, 5, 6, 7, 8)");

        pair.sync().exits(0);
        pair.sync().exits(0);

        assertThat(pair.target().rows("select * from ods.s_sales_order").get(0))
                .hasSize(10)
                .startsWith("1", "2", "3", "4", "5", "6", "7", "8");
        assertThat(pair.target()
                        .rows("select id, \"select\", \"2nd\", \"a b\", \"x\"\"y\", _run_id from ods.s_sales_order"))
                .containsExactly(List.of("2", "3", "4", "5", "6", "2"));
        assertThat(pair.target().value("select model::json #>> '{columnNames,ID}' from _landfall.tables"))
                .matches("id_[0-9a-f]{8}");
    }

    @Test
    void longNamesAndSystemColumnsGetTheSameSuffixesEveryTime() {
        String stem = "t".repeat(60);
        String wide = "一二三四五六七八九十一二三四五六七八九十甲";
        String columns = " (xmin int primary key, `" + wide + "东` int, `" + wide + "西` int)";
        Pair pair = Pair.fromMariadb(
                "create table " + stem + "_a" + columns,
                "create table " + stem + "_b" + columns,
                "insert into " + stem + "_a values (1, 2, 3)",
                "insert into " + stem + "_b values (4, 5, 6)");
        String names = "select relname, attname from pg_class join pg_attribute on attrelid = oid"
                + " where relnamespace = 'ods'::regnamespace and attnum > 0 order by relname, attnum";

        JsonNode tables = pair.sync().exits(0).json().get("tables");
        List<List<String>> first = pair.target().rows(names);
        pair.sync().exits(0);

        assertThat(pair.target().rows(names)).isEqualTo(first).hasSize(2 * (5 + 1));
        assertThat(pair.target()
                        .rows("select * from " + tables.get(0).get("target").asString())
                        .get(0))
                .startsWith("1", "2", "3");
        assertThat(pair.target()
                        .rows("select * from " + tables.get(1).get("target").asString())
                        .get(0))
                .startsWith("4", "5", "6");
    }

    @Test
    void aTableKeepsItsNameWhenAnotherComesToWantIt() {
        Pair pair = Pair.fromPostgres("create table \"Orders\" as select 1 as id");
        pair.sync().exits(0);
        pair.source().execute("create table orders as select 2 as id");

        JsonNode tables = pair.sync().exits(0).json().get("tables");

        assertThat(pair.target().value("select id from ods.s_orders")).isEqualTo("1");
        assertThat(pair.target()
                        .value("select id from " + tables.get(1).get("target").asString()))
                .isEqualTo("2");
    }

    @Test
    void aColumnThatChangesOnlyItsCaseIsTheSameColumn() {
        Pair pair = Pair.fromPostgres("create table t as select 1 as \"Total\"");
        pair.sync().exits(0);
        pair.source().execute("alter table t rename \"Total\" to \"TOTAL\"");

        assertThat(pair.sync().exits(0).table().get("ddl")).isEmpty();
        assertThat(pair.target().value("select total from ods.s_t")).isEqualTo("1");
    }
}
