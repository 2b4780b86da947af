package dev.landfall.formats.connect;

import static dev.landfall.formats.connect.Messages.ID;
import static dev.landfall.formats.connect.Messages.key;
import static dev.landfall.formats.connect.Messages.rows;
import static dev.landfall.formats.connect.Messages.struct;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueReadingTest {
    /** @param logical c. stands for Connect's names, t. and d. for Debezium's of time and of data */
    private static RowBatch read(String type, String logical, String more, String value) {
        String name = logical == null
                ? ""
                : ",'name':'"
                        + Map.of('c', "org.apache.kafka.connect.data", 't', "io.debezium.time", 'd', "io.debezium.data")
                                .get(logical.charAt(0))
                        + logical.substring(1) + "'";
        String field =
                "{'field':'v','optional':true,'type':'" + type + "'" + name + (more == null ? "" : "," + more) + "}";
        return rows(new ConnectDecoder().decode("t", null, struct(field, "{'v':" + value + "}")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            boolean | | | true | boolean | true
            int8 | | | -128 | int16 | -128
            int64 | | | -9223372036854775808 | int64 | -9223372036854775808
            int32 | | 'default':7 | null | int32 |
            float | | | 0.1 | float32 | 0.1
            float | | | 'NaN' | float32 | NaN
            double | | | -0.0 | float64 | -0.0
            double | | | '-Infinity' | float64 | -Infinity
            string | | | 'é😀' | text | é😀
            bytes | | | 'AP8=' | bytes | \\x00ff
            bytes | c.Decimal | 'parameters':{'scale':'2','connect.decimal.precision':'5'} | 'z8c=' | decimal(5,2) | -123.45
            bytes | c.Decimal | 'parameters':{'scale':'2'} | 12345678901234567890.10 | decimal | 12345678901234567890.10
            bytes | c.Decimal | 'parameters':{'scale':'-2'} | 'AQ==' | decimal | 100
            int32 | c.Date | | -1 | date | 1969-12-31
            int32 | c.Time | | 1500 | time(3) | 00:00:01.5
            int64 | c.Timestamp | | -1 | instant(3) | 1969-12-31 23:59:59.999+00
            int32 | t.Date | | -2147472692 | date | infinity
            int32 | t.Date | | -2147472691 | date | -infinity
            int64 | t.MicroTime | | 86400000000 | time(6) | 24:00:00
            int64 | t.NanoTime | | 1000 | time(6) | 00:00:00.000001
            int64 | t.Timestamp | | 1529507596945 | local_datetime(3) | 2018-06-20 15:13:16.945
            int64 | t.Timestamp | | -9223372036832400000 | local_datetime(3) | -infinity
            int64 | t.MicroTimestamp | | 1529507596945104 | local_datetime(6) | 2018-06-20 15:13:16.945104
            int64 | t.MicroTimestamp | | 9223372036825200000 | local_datetime(6) | infinity
            int64 | t.NanoTimestamp | | -1000 | local_datetime(6) | 1969-12-31 23:59:59.999999
            int64 | t.NanoTimestamp | | 9223372036854775807 | local_datetime(6) | infinity
            string | t.ZonedTimestamp | | '2020-01-01T01:00:00.5+02:00' | instant(6) | 2019-12-31 23:00:00.5+00
            string | t.ZonedTimestamp | | '-infinity' | instant(6) | -infinity
            string | t.ZonedTime | | '10:15:30Z' | time with time zone | 10:15:30Z
            string | t.IsoDate | | '2019-07-09Z' | date | 2019-07-09
            string | t.IsoTime | | '04:05:11.789Z' | time(6) | 04:05:11.789
            string | t.IsoTimestamp | | '2019-07-09T02:28:57.123456Z' | local_datetime(6) | 2019-07-09 02:28:57.123456
            string | t.IsoTimestamp | | '+294247-01-10T04:00:25.2Z' | local_datetime(6) | infinity
            int32 | t.Year | | 2155 | int32 | 2155
            string | t.Interval | | 'P1Y2M-3DT4H5M6.78S' | interval(6) | 14 mons -3 days 04:05:06.78
            int64 | t.MicroDuration | | -1500000 | interval(6) | -00:00:01.5
            struct | d.VariableScaleDecimal | | {'scale':3,'value':'MDk='} | decimal | 12.345
            string | d.Json | | '[1.10, 2]' | json | [1.10, 2]
            string | d.Uuid | | '00112233-4455-6677-8899-aabbccddeeff' | uuid | 00112233-4455-6677-8899-aabbccddeeff
            bytes | d.Bits | 'parameters':{'length':'12'} | 'AQI=' | bits(12) | 001000000001
            bytes | d.Bits | 'parameters':{'length':'2147483647'} | 'BQ==' | bits | 101
            string | d.EnumSet | | 'a,b' | text | a,b
            struct | d.geometry.Geometry | 'fields':[{'field':'wkb','type':'bytes'},{'field':'srid','type':'int32','optional':true}] | {'wkb':'AQ==','srid':4326} | json | {"wkb":"AQ==","srid":4326}
            array | | 'items':{'type':'double'} | [1.10,null,'NaN',1E-7] | json | [1.10,null,"NaN",1E-7]
            array | | 'items':{'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}} | ['ZA=='] | json | [1.00]
            map | | 'keys':{'type':'string'},'values':{'type':'int32','name':'io.debezium.time.Date'} | {'a':1} | json | {"a":"1970-01-02"}
            map | | 'keys':{'type':'int64'},'values':{'type':'string'} | [[9007199254740993,'a']] | json | [[9007199254740993,"a"]]
            string | | 'parameters':{'landfall.kind':'native','landfall.native':'int primary key'} | 'a' | text | a
            """)
    void aValueKeepsItsTypeAndEveryDigit(
            String type, String logical, String more, String value, String lands, String text) {
        RowBatch batch = read(type, logical, more, value);

        assertThat(batch.rejects()).isEmpty();
        assertThat(batch.schema().columns().get(0).type()).hasToString(lands);
        assertThat(batch.texts(0)).containsExactly(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int8 | | | 128 | range
            int32 | | | -2147483649 | range
            int64 | | | 9223372036854775808 | 64 bits
            int32 | | | 1.5 | whole number
            int32 | | | '1' | not a JSON number
            boolean | | | 1 | true or false
            string | | | 1 | not a JSON string
            string | | | '\\ud800' | character
            float | | | 1e39 | float32
            bytes | | | '***' | base64
            bytes | c.Decimal | 'parameters':{'scale':'2','connect.decimal.precision':'5'} | 1.234 | rounded
            bytes | c.Decimal | 'parameters':{'scale':'2'} | '' | 0 bytes
            struct | d.VariableScaleDecimal | | {'scale':-2000000000,'value':'AQ=='} | range
            int64 | t.NanoTimestamp | | 1 | digits after the second
            int64 | t.NanoTime | | 1 | digits after the second
            int64 | t.MicroTime | | -1 | range
            int64 | c.Timestamp | | 9000000000000000000 | instant
            int32 | c.Date | | -2000000000 | range
            bytes | d.Bits | 'parameters':{'length':'2'} | 'BQ==' | 3 bits
            array | | 'items':{'type':'int8'} | [300] | range
            struct | | 'fields':[] | {'a':1} | schema lacks
            """)
    void aValueThatWouldLoseSomethingRejectsItsRow(
            String type, String logical, String more, String value, String reason) {
        RowBatch batch = read(type, logical, more, value);

        assertThat(batch.size()).isZero();
        assertThat(batch.rejects()).singleElement().satisfies(reject -> {
            assertThat(reject.column()).isEqualTo("v");
            assertThat(reject.reason()).contains(reason);
        });
    }

    @Test
    void aFieldThatTheSchemaLacksIsKeptInTheReject() {
        RowBatch batch = rows(new ConnectDecoder().decode("t", key(1), struct(ID, "{'id':1,'more':[2]}")));

        assertThat(batch.rejects())
                .containsExactly(new Reject(
                        1,
                        "id=1",
                        "more",
                        "The payload has a field that its schema lacks.",
                        "{\"id\":\"1\",\"more\":\"[2]\"}"));
    }

    @Test
    void aMissingFieldTakesItsDefaultAndIsARejectIfItIsRequiredAndHasNone() {
        ConnectDecoder decoder = new ConnectDecoder();
        String fields = "{'field':'a','type':'int32','default':7},{'field':'b','type':'int32','optional':true}";

        assertThat(rows(decoder.decode("t", null, struct(fields, "{}"))).texts(0))
                .containsExactly("7", null);
        assertThat(rows(decoder.decode("t", null, struct(ID, "{}"))).rejects()).hasSize(1);
    }
}
