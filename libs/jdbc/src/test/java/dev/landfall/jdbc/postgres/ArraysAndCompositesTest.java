package dev.landfall.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.NestedTypes;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The text of arrays and composites, with PostgreSQL as the judge. */
class ArraysAndCompositesTest {
    private static final TablePath TABLE = new TablePath("public", "t");

    private final TestDatabase server = TestServer.postgres().newDatabase("arrays");

    @AutoClose
    private final Database database =
            Database.open(Endpoint.parse(Endpoint.Role.TARGET, server.url()), PostgresDialect.INSTANCE, 1);

    @AutoClose
    private final Session session = database.session();

    /** Random text from the pieces that the syntax gives a meaning to. */
    @BeforeEach
    void createHardText() {
        session.execute("select setseed(0.25)");
        session.execute("""
                create function hard() returns text volatile language sql as $$
                  select case when random() < 0.9 then coalesce(string_agg(
                      (array['NULL', 'null', '"', '\\', ',', ';', '{', '}', '(', ')', ' ', E'\\n', E'\\013', 'é😀', '[0:1]=', ''''])
                        [1 + floor(random() * 16)], ''), '') end
                    from generate_series(1, floor(random() * 4)::int) $$""");
    }

    @Test
    void anArrayOfAnyTypeIsReadAndWrittenAsTheServerDoes() {
        session.execute("""
                create table t as select n,
                  array[hard(), hard(), hard()] a, array[random() < 0.5, null] b,
                  array[((random() - 0.5) * 10 ^ (random() * 60 - 30))::numeric, 'NaN', '-Infinity'] c,
                  array[(random() - 0.5) * 10 ^ (random() * 600 - 300), '-0', 'NaN'] d, array[random()::real] e,
                  array[convert_to(hard(), 'utf8')] f, array[date '0100-01-01' - (random() * 1e5)::int, 'infinity'] g,
                  array[timestamptz '2000-01-01' + random() * interval '9000 days'] h,
                  array[(random() - 0.5) * interval '3 years'] i, array[to_jsonb(hard()), 'null'] j,
                  array[left(hard(), 3)]::char(4)[] k, array[box(point(0, 0), point(n, 1)), box '1,1,2,2'] l,
                  array[md5(n::text)::uuid] m, array[n::bit(9)] o, array[int4range(0, n)] p, '{}'::int[] q
                from generate_series(1, 150) n""");

        for (Column column : columns()) {
            List<String> printed = printed(column);
            RowBatch arrays = convert(batch(column, printed), NestedTypes.structureOf(column.type()));
            List<String> written = texts(convert(arrays, column.type()));

            assertThat(arrays.schema().columns().get(0).type().kind()).isEqualTo(TypeKind.ARRAY);
            assertThat(session.texts("select v::%s::text from unnest(?::text[]) v".formatted(column.type()), (Object)
                            written.toArray(String[]::new)))
                    .as(column.name())
                    .isEqualTo(printed);
        }
    }

    @Test
    void compositesAndDimensionsBecomeTheJsonThatTheServerMakesOfThem() {
        session.execute("create type mood as enum ('so so')");
        session.execute("create type item as (\"a b\" text, gone int, tags text[], n numeric)");
        session.execute("alter type item drop attribute gone");
        session.execute("create domain checked as item");
        session.execute("create type bill as (first checked, rest item[], mood mood, paid boolean)");
        session.execute("create table t (n int, a item, b bill, c bill[], d text[][], e text[])");
        session.execute("""
                insert into t select n, l, b, array[b, null], array[[hard(), hard()], [hard(), hard()]], array[[[hard()]]]
                  from (select n, l, row(l, array[l, null], 'so so', n % 2 = 0)::bill b
                          from (select n, row(hard(), array[hard(), hard()], n / 8.0)::item l
                                  from generate_series(1, 150) n) lines) bills""");

        assertThat(columns())
                .extracting(column -> column.type().toString())
                .containsExactly("text", "text", "text[]", "text[]", "text[]");
        assertThat(columns())
                .extracting(column -> NestedTypes.structureOf(column.type()).toString())
                .startsWith("struct<\"a b\": text, tags: array<text>, n: decimal>")
                .endsWith("array<array<text>>", "array<text>");
        for (Column column : columns()) {
            List<String> json =
                    texts(convert(batch(column, printed(column)), NestedTypes.jsonIfStructured(column.type())));

            assertThat(session.texts(
                            "select v::jsonb::text from unnest(?::text[]) v", (Object) json.toArray(String[]::new)))
                    .as(column.name())
                    .isEqualTo(session.texts("select to_jsonb(" + column.name() + ")::text from t order by n"));
        }
    }

    private List<Column> columns() {
        return new PostgresCatalog(session)
                .describe(TABLE).schema().columns().stream().skip(1).toList();
    }

    private List<String> printed(Column column) {
        return session.texts("select " + column.name() + "::text from t order by n");
    }

    private static RowBatch batch(Column column, List<String> texts) {
        RowBatchBuilder rows = new RowBatchBuilder(new TableSchema(TABLE, List.of(column), List.of(), null));
        texts.forEach(text -> rows.addRow(List.of(text)));
        return rows.build();
    }

    private static RowBatch convert(RowBatch batch, DataType type) {
        RowBatch converted = RowConverter.between(batch.schema(), List.of(type), ColumnFormats.NONE)
                .convert(batch);
        assertThat(converted.rejects()).isEmpty();
        return converted;
    }

    private static List<String> texts(RowBatch batch) {
        return IntStream.range(0, batch.size())
                .mapToObj(row -> batch.texts(row).get(0))
                .toList();
    }
}
