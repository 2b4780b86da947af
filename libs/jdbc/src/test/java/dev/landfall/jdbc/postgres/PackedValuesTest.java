package dev.landfall.jdbc.postgres;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.PostgresTypes;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packed layouts and their text forms, with PostgreSQL as the judge. */
class PackedValuesTest {
    private final TestDatabase server = TestServer.postgres().newDatabase("packed");

    @AutoClose
    private final Database database =
            Database.open(Endpoint.parse(Endpoint.Role.TARGET, server.url()), PostgresDialect.INSTANCE, 1);

    @AutoClose
    private final Session session = database.session();

    @Test
    void decimalsPackToTheServersOwnBytesAndUnpackToItsText() {
        Random random = new Random(3);
        List<String> decimals =
                new ArrayList<>(List.of("0", "-0.00", "0000.0001", "10000", "0.00000000", "1" + "0".repeat(200)));
        while (decimals.size() < 5_000) {
            decimals.add((random.nextBoolean() ? "-" : "")
                    + digits(random)
                    + (random.nextBoolean() ? "." + digits(random) : ""));
        }
        Column column = Column.of("n", DataType.of(TypeKind.DECIMAL));
        RowBatchBuilder builder =
                new RowBatchBuilder(new TableSchema(new TablePath("", "t"), List.of(column), List.of(), null));
        for (String decimal : decimals) {
            builder.beginRow();
            builder.putDecimal(decimal.getBytes(US_ASCII));
            builder.endRow();
        }
        for (String special : List.of("NaN", "Infinity", "-Infinity")) {
            decimals.add(special);
            builder.beginRow();
            builder.putNonFiniteDecimal(Double.parseDouble(special));
            builder.endRow();
        }
        RowBatch batch = builder.build();
        List<List<String>> expected = session.query(
                "select encode(numeric_send(n), 'hex'), n::text from unnest(string_to_array(?, ' ')::numeric[]) n",
                row -> List.of(row.getString(1), row.getString(2)),
                String.join(" ", decimals));
        for (int row = 0; row < decimals.size(); row++) {
            String packed = HexFormat.of().formatHex(batch.data(), batch.offset(row) + 6, batch.offset(row + 1));
            // The server ignores the scale of an infinity, and sends a stray bit in it.
            assertThat(packed)
                    .as(decimals.get(row))
                    .isEqualTo(expected.get(row).get(0).replaceFirst("^(00000000[df]000)0020$", "$10000"));
            assertThat(batch.texts(row)).containsExactly(expected.get(row).get(1));
        }
    }

    private static String digits(Random random) {
        return random.ints(1 + random.nextInt(30), -9, 10)
                .mapToObj(digit -> Integer.toString(Math.max(digit, 0)))
                .collect(joining());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            bool        | true;false                                  | random() < 0.5
            int2        | -32768;32767                                | random() * 60000 - 30000
            int4        | -2147483648                                 | random() * 4e9 - 2e9
            int8        | -9223372036854775808                        | random() * 1e19 - 5e18
            numeric     | NaN;Infinity;-Infinity;1e-900;1e900;0.000   | (random() - 0.5) * 10 ^ (random() * 60 - 30)
            float4      | NaN;-Infinity;-0;1e-45;3.4028235e38         | (random() - 0.5) * 10 ^ (random() * 60 - 30)
            float8      | NaN;Infinity;-0;5e-324;2e23                 | (random() - 0.5) * 10 ^ (random() * 600 - 300)
            text        | ;😀é                                        | md5(random()::text)
            json        | { "a" : 1e3 }                               | to_json(random())
            jsonb       | null;{"b": [1.50], "a": "é"}                | to_jsonb(random())
            uuid        | ffffffff-ffff-ffff-ffff-ffffffffffff        | md5(random()::text)
            bit(11)     | 10000000001                                 | (random() * 2047)::int
            bytea       | ;\\x00ff                                    | decode(md5(random()::text), 'hex')
            date        | infinity;-infinity;4714-11-24 BC;5874897-12-31;0001-12-31 BC;1582-10-10 | date '2000-01-01' + (random() * 4e6 - 2e6)::int
            time        | 00:00;24:00;00:00:00.000001                 | time '00:00' + random() * interval '1 day'
            timestamp   | infinity;4714-11-24 BC;294276-12-31 23:59:59.999999 | timestamp '2000-01-01' + (random() - 0.5) * interval '2000000 days'
            timestamptz | -infinity;0001-01-01 00:00+01               | timestamp '2000-01-01' + (random() - 0.5) * interval '2000000 days'
            interval    | 0;-1 mons +1 days;-1 days +0:00:01;-178000000 years;2562047788:00:54.775807;-0:00:00.5 | make_interval(0, (random() * 50 - 25)::int, 0, (random() * 50 - 25)::int, 0, 0, random() * 1e7 - 5e6)
            """)
    void theServerReadsAValuesTextBackAsTheSameBytes(String type, String edges, String random) {
        String send = session.texts("select typsend::text from pg_type where oid = ?::regtype", type)
                .get(0);
        TypeKind kind = PostgresTypes.parse(
                        session.texts("select ?::regtype::text", type).get(0))
                .kind();
        String ofTexts = "select %s(v::%s) from unnest(string_to_array(?, ';')) v".formatted(send, type);
        session.execute("select setseed(0.5)");
        List<byte[]> values = new ArrayList<>(session.query(ofTexts, row -> row.getBytes(1), edges));
        values.addAll(session.query(
                "select %s((%s)::%s) from generate_series(1, 500)".formatted(send, random, type),
                row -> row.getBytes(1)));

        String texts = values.stream()
                .map(value -> ValueText.of(kind, value, 0, value.length))
                .collect(joining(";"));
        assertThat(session.query(ofTexts, row -> row.getBytes(1), texts)).containsExactlyElementsOf(values);
    }

    @Test
    void everyBuiltInTypeIsSpeltAsTheServerSpellsIt() {
        session.execute("""
                create table t (a numeric(5), b numeric(5,2), c char(3), d varchar(7), e bit(9), f varbit(4), g time(2),
                  h timetz(3), i timestamp(0), j timestamptz(4), k interval(1), l interval year to month,
                  m interval day to second(3), n numeric(5,2)[], o timestamptz(3)[], p char(2)[], q interval minute to second(1)[])""");
        List<String> spellings = session.texts("""
                select format_type(atttypid, atttypmod) from pg_attribute where attrelid = 't'::regclass and attnum > 0
                union select format_type(oid, -1) from pg_type where oid < 10000 and typtype in ('b', 'r', 'm')""");
        assertThat(spellings)
                .hasSizeGreaterThan(150)
                .allSatisfy(spelling -> assertThat(PostgresTypes.spell(PostgresTypes.parse(spelling)))
                        .isEqualTo(spelling));
        assertThat(PostgresTypes.parse("timestamp(4) with time zone")).isEqualTo(DataType.of(TypeKind.INSTANT, 4));
        assertThat(PostgresTypes.parse("numeric(5,-2)")).isEqualTo(DataType.decimal(5, -2));
        assertThatThrownBy(() -> PostgresTypes.spell(DataType.nativeType("int); select (1")))
                .isInstanceOf(LandfallException.class);
    }
}
