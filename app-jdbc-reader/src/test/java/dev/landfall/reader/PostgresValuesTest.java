package dev.landfall.reader;

import static dev.landfall.reader.Fixture.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.schema.PostgresTypes;
import dev.landfall.connector.source.Scan;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PostgresValuesTest {
    private static final String TYPES = """
            create type mood as enum ('ok', 'so, so'); create type pair as (a int, b text); create type span as range (subtype = float8);
            create domain price as numeric(6,2); create domain cost as price; create domain ints as int[]; create domain feel as mood;
            create extension hstore; create extension citext
            """;

    /** The declared type, the type that it lands as if that is another, then values. */
    private static final String EDGES = """
            boolean | = | t
            smallint | = | -32768
            integer | = | 2147483647
            bigint | = | -9223372036854775808
            numeric | = | NaN | Infinity | 1.500
            real | = | 16777216 | -0
            double precision | = | -Infinity | NaN | 0.30000000000000004
            character(3) | = | a
            bpchar | = | a\s
            character varying(3) | = | 😀
            text | = |  | \\N
            bytea | = | \\x00ff
            json | = | { "a":1, "a":2 }
            jsonb | = | {"a": 1.0}
            jsonpath | = | $.a[*] ? (@ > 1)
            uuid | = | 123e4567-e89b-12d3-a456-426655440000
            bit(3) | = | 101
            bit varying(5) | = | 10 |\s
            date | = | 0044-03-15 BC | infinity
            time(3) without time zone | = | 24:00
            time with time zone | = | 01:02:03+05:30
            timestamp(6) without time zone | = | 2031-05-06 07:08:09.000123
            timestamp with time zone | = | infinity | -infinity | 2021-03-14 02:30-05
            interval | = | -1 mons +2 days -00:00:03
            interval day to second(2) | = | 3 04:05:06.78
            money | = | -92233720368547758.08
            inet | = | 192.0.2.1 | 192.0.2.1/24
            cidr | = | 2001:db8::/32
            macaddr8 | = | 08:00:2b:01:02:03:04:05
            xml | = | text <a/>
            tsvector | = | a:1A b
            tsquery | = | a & !b
            point | = | (0.1,1e-300)
            box[] | = | {(1,1),(0,0);(2,2),(1,1)}
            oid | = | 4294967295
            "char" | = | x
            name | = | some name
            pg_lsn | = | 16/B374D848
            int2vector | = | 1 2
            tstzrange | = | empty | [2020-01-01 00:00+08,)
            int4multirange | = | {[1,2),[5,9)}
            integer[] | = | {} | [0:1]={1,NULL} | {{1},{2}}
            character varying(4)[] | = | {"a,b","NULL",""}
            mood | text | so, so
            feel | text | ok
            mood[] | text[] | {ok,"so, so"}
            cost | numeric(6,2) | 1.50
            cost[] | numeric(6,2)[] | {1.50}
            ints | integer[] | {1,2}
            ints[] | text[] | {"{1,2}","{3}"}
            pair | text | (,) | (1,"a b")
            pair[] | text[] | {"(1,x)"}
            span | text | [1.5,2)
            regclass | text | pg_class
            hstore | text | "a"=>NULL
            citext | text | MiXed
            information_schema.cardinal_number | integer | 3
            """;

    @Test
    void everyTypesEdgesReadBackAsTheServersOwnTextWhateverItsSettings() {
        try (Fixture db = Server.POSTGRES.with(TYPES)) {
            List<List<String>> cases =
                    EDGES.lines().map(line -> List.of(line.split(" \\| ", -1))).toList();
            List<String> columns = new ArrayList<>();
            List<String> values = new ArrayList<>();
            for (List<String> parts : cases) {
                columns.add("c" + columns.size() + " " + parts.get(0));
                values.add(parts.stream()
                        .skip(2)
                        .map(value -> "'" + value + "'")
                        .collect(joining(", ", "(array[", "]::text[])[seq]::" + parts.get(0))));
            }
            db.database.execute(
                    "create table t (" + String.join(", ", columns) + ")",
                    "insert into t select " + String.join(", ", values) + " from generate_series(1, 4) seq");
            Stream.of(
                            "timezone = 'Asia/Shanghai'",
                            "intervalstyle = sql_standard",
                            "extra_float_digits = -3",
                            "bytea_output = escape")
                    .forEach(
                            setting -> db.database.execute("alter database " + db.database.name() + " set " + setting));

            Scan read = db.read("t");
            List<List<String>> rows = rows(read);
            db.database.execute("alter database " + db.database.name() + " reset all");
            List<String> types = read.schema().columns().stream()
                    .map(column -> PostgresTypes.spell(column.type()))
                    .toList();
            assertThat(types)
                    .isEqualTo(cases.stream()
                            .map(parts -> parts.get(parts.get(1).equals("=") ? 0 : 1))
                            .toList());

            String landed = IntStream.range(0, types.size())
                    .mapToObj(i -> "c" + i + " " + types.get(i))
                    .collect(joining(", "));
            String literals = rows.stream()
                    .map(row -> row.stream()
                            .map(text -> text == null ? "null" : PostgresDialect.INSTANCE.literal(text))
                            .collect(joining(", ", "(", ")")))
                    .collect(joining(", "));
            db.database.execute("create table landed (" + landed + ")", "insert into landed values " + literals);
            assertThat(db.database.column("select landed::text from landed"))
                    .hasSize(4)
                    .isEqualTo(db.database.column("select t::text from t"));
        }
    }

    @Test
    void aTableWithNoColumnsStillHasItsRows() {
        try (Fixture db =
                Server.POSTGRES.with("create table t ()", "insert into t select from generate_series(1, 3)")) {
            assertThat(rows(db.read("t"))).containsExactly(List.of(), List.of(), List.of());
        }
    }
}
