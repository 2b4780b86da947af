package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.option.LetterCase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MappingTest {
    private final Pair pair = Pair.fromMariadb(
            "create table t_OrderLines (LineID int primary key, c_UnitPrice decimal(6, 2), paid tinyint(1), placed bigint, secret text)",
            "insert into t_OrderLines values (1, 2.5, 3, 86400000, 'x')");

    private List<String> columns(String table) {
        return pair.target()
                .column("select attname || ' ' || format_type(atttypid, atttypmod) from pg_attribute where attrelid = '"
                        + table + "'::regclass and attnum > 0 and attname !~ '^_' order by attnum");
    }

    @Test
    void patternsAndCaseRenameEveryLevel() {
        String[] sync = {
            "sync",
            pair.source().url(),
            pair.target().url(),
            "--map-database",
            "source*=shop",
            "--target-schema",
            "raw",
            "--map-table",
            "t_*=*",
            "--map-column",
            "c_*=*",
            "--map-column",
            "t_orderlines.paid=IsPaid",
            "--case",
            "snake",
            "--exclude-column",
            "secret"
        };

        Outcome.of(sync).exits(0);
        Outcome.of(sync).exits(0);

        assertThat(columns("raw.shop_order_lines"))
                .containsExactly("line_id integer", "unit_price numeric(6,2)", "is_paid smallint", "placed bigint");
    }

    @Test
    void aTemplateNamesSeveralTablesAndSchemasCanBeMapped() {
        Pair schemas =
                Pair.fromPostgres("create table \"A\" (id int); create schema sales; create table sales.b (id int)");

        schemas.sync("--target-table", "{schema}.{table}", "--map-schema", "public=core", "--case", "keep")
                .exits(0);
        schemas.sync("--map-schema", "sales=").exits(0);

        assertThat(
                        schemas.target()
                                .column(
                                        "select schemaname || '.' || tablename from pg_tables where schemaname in ('core', 'sales', 'ods')"))
                .containsExactlyInAnyOrder("core.A", "sales.b", "ods.s_a", "ods.s_b");
    }

    @Test
    void aTypeMapGoesBySourceTypeOrByColumn() {
        String[] types = {
            "--type-map",
            "tinyint(1)=bool",
            "--type-map",
            "t_*.placed=timestamptz(3)",
            "--type-map",
            "decimal=NUMERIC(12, 4)",
            "--type-map",
            "int=text"
        };

        pair.sync(types).exits(0);

        assertThat(pair.sync(types).exits(0).table().get("ddl")).isEmpty();
        assertThat(columns("ods.s_t_orderlines"))
                .startsWith(
                        "lineid text",
                        "c_unitprice numeric(12,4)",
                        "paid boolean",
                        "placed timestamp(3) with time zone");
        assertThat(pair.target().rows("select c_unitprice, paid, placed from ods.s_t_orderlines"))
                .containsExactly(List.of("2.5000", "t", "1970-01-02 00:00:00+00"));
    }

    @Test
    void aWrongTypeOrAMisspeltExclusionIsRefusedBeforeAnyRowMoves() {
        assertThat(pair.sync("--type-map", "paid=boolen").exits(2).err()).contains("--type-map", "boolen");
        assertThat(pair.sync("--type-map", "paid=int); drop table x; --")
                        .exits(2)
                        .err())
                .contains("not the name");
        assertThat(pair.sync("--exclude-column", "secert").exits(2).err()).contains("Did you mean secret?");
        assertThat(pair.sync("--exclude-column", "lineid").exits(2).err()).contains("in the key");
        assertThat(pair.target().count("pg_tables where schemaname = 'ods'")).isZero();

        assertThat(pair.sync("--map-column", "plced=at").exits(0).err()).contains("matches no column", "placed");
    }

    @ParameterizedTest
    @CsvSource({
        "OrderID, order_id",
        "HTTPStatus2Code, http_status2_code",
        "Unit price, unit_price",
        "already_snake, already_snake"
    })
    void snakeCasePartsWords(String name, String snake) {
        assertThat(LetterCase.SNAKE.apply(name)).isEqualTo(snake);
    }
}
