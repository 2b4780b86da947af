package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SelectionTest {
    private final Pair pair = Pair.fromPostgres(
            "create table orders (id int primary key); insert into orders values (1), (2), (3)",
            "create table order_lines (id int primary key)",
            "create schema sales; create table sales.orders (id int primary key)",
            "create view order_view as select * from orders",
            "create table events (id int, day date, primary key (id, day)) partition by range (day)",
            "create table events_old partition of events for values from (minvalue) to ('2020-01-01')",
            "create table events_new partition of events default",
            "insert into events values (1, '2019-01-01'), (2, '2021-01-01')");

    private List<String> landed() {
        return pair.target().column("select tablename from pg_tables where schemaname = 'ods' order by 1");
    }

    @Test
    void aWholeDatabaseIsItsTablesWithEachPartitionedOneReadOnce() {
        pair.sync().exits(0);

        assertThat(landed()).containsExactly("s_events", "s_order_lines", "s_orders", "s_sales_orders");
        pair.assertEqual("events", "id, day");
        assertThat(pair.stagingTables()).isZero();
    }

    @Test
    void aPatternTakesTablesButNoViews() {
        pair.sync("--table", "ORDER*", "--exclude-table", "sales.*,nothing*").exits(0);

        assertThat(landed()).containsExactly("s_order_lines", "s_orders");
    }

    @Test
    void aViewOrPartitionIsReadWhenNamed() {
        pair.sync("--table", "order_view", "--table", "events_old").exits(0);

        assertThat(landed()).containsExactly("s_events_old", "s_order_view");
        pair.assertEqual("order_view", "id");
    }

    @Test
    void oneFilteredTableLandsWhereItIsTold() {
        Outcome outcome = pair.sync("--table", "orders", "--where", "id > 1 -- recent", "--target-table", "DWD.Recent");

        assertThat(outcome.exits(0).counts()).containsExactly(2L, 2L, 0L);
        assertThat(pair.target().column("select id from dwd.recent order by 1")).containsExactly("2", "3");
    }

    @Test
    void aMisspeltTableIsRefusedWithTheNearestName() {
        assertThat(pair.sync("--table", "ordres").exits(2).err()).contains("ordres", "Did you mean orders?");
        assertThat(pair.sync("--exclude-table", "evnts").exits(2).err()).contains("Did you mean events?");
        assertThat(pair.sync("--target-table", "ods.one").exits(2).err()).contains("single table");
        assertThat(landed()).isEmpty();
    }

    @Test
    void aDryRunShowsThePlanAndChangesNothing() {
        Outcome outcome = Outcome.of(pair.arguments("sync", "--table", "orders", "--splits", "3", "--dry-run"));

        assertThat(outcome.exits(0).out())
                .contains("s.orders -> ods.s_orders", "3 splits", "CREATE TABLE \"ods\".\"s_orders\"", "PRIMARY KEY");
        assertThat(pair.sync("--table", "orders", "--dry-run").exits(0).table().get("sample"))
                .hasSize(3);
        assertThat(pair.target().count("pg_namespace where nspname in ('ods', '_landfall')"))
                .isZero();
    }

    @Test
    void discoverListsWhatASyncWouldRead() {
        Pair pair =
                Pair.fromPostgres("create table a (id int)", "create table tmp_b (id int)", "create view v as table a");

        assertThat(Outcome.of("discover", pair.source().url()).exits(0).out().lines())
                .containsExactly("public.a", "public.tmp_b");
        assertThat(Outcome.of("discover", pair.source().url(), "--exclude-table", "tmp_*", "--json")
                        .exits(0)
                        .json()
                        .get("tables"))
                .map(JsonNode::asString)
                .containsExactly("public.a");
        assertThat(Outcome.of("discover", "mqtt://127.0.0.1").exits(2).err()).contains("only as its rows come");
    }
}
