package dev.landfall.formats.connect;

import static dev.landfall.formats.connect.Messages.json;
import static dev.landfall.formats.connect.Messages.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.connect.ConnectEncoder.Encoded;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against Kafka's own converter, in both directions. */
class JsonConverterTest {
    private static JsonConverter converter(String decimalFormat) {
        JsonConverter converter = new JsonConverter();
        converter.configure(Map.of("decimal.format", decimalFormat, "replace.null.with.default", "false"), false);
        return converter;
    }

    private static byte[] rewritten(JsonConverter converter, byte[] message) {
        SchemaAndValue read = converter.toConnectData("t", message);
        ((Struct) read.value()).validate();
        return converter.fromConnectData("t", read.schema(), read.value());
    }

    @ParameterizedTest
    @ValueSource(strings = {"BASE64", "NUMERIC"})
    void rowsOfEveryKindSurviveBeingReadAndWrittenByKafka(String decimalFormat) {
        JsonConverter converter = converter(decimalFormat);
        RowBatch sent = RandomRows.batch(2, 300);
        ConnectEncoder encoder = new ConnectEncoder("shop", sent.schema());
        ConnectDecoder decoder = new ConnectDecoder();
        for (int i = 0; i < sent.size(); i++) {
            Encoded encoded = (Encoded) encoder.encode(sent, i);
            RowBatch received = rows(
                    decoder.decode("t", rewritten(converter, encoded.key()), rewritten(converter, encoded.value())));

            assertThat(received.rejects()).isEmpty();
            assertThat(received.schema()).isEqualTo(sent.schema());
            assertThat(received.texts(0)).isEqualTo(sent.texts(i));
        }
    }

    @Test
    void kafkaReadsOurLogicalTypesAsTheValuesThatWeMeant() {
        TableSchema table = new TableSchema(
                new TablePath("", "t"),
                List.of(
                        Column.of("price", DataType.decimal(5, 2)),
                        Column.of("day", DataType.of(TypeKind.DATE)),
                        Column.of("ratio", DataType.of(TypeKind.FLOAT64))),
                List.of(),
                null);
        RowBatchBuilder out = new RowBatchBuilder(table);
        out.beginRow();
        out.putDecimal(json("-1.5"));
        out.putInt(0);
        out.putDouble(Double.NaN);
        out.endRow();
        Encoded encoded = (Encoded) new ConnectEncoder("shop", table).encode(out.build(), 0);

        Struct read =
                (Struct) converter("BASE64").toConnectData("t", encoded.value()).value();

        assertThat(encoded.key()).isNull();
        assertThat(read.get("price")).isEqualTo(new BigDecimal("-1.50"));
        assertThat(read.get("day")).isEqualTo(Date.from(Instant.parse("2000-01-01T00:00:00Z")));
        assertThat(read.get("ratio"))
                .as("the converter does not read the NaN that it writes, as the manual warns")
                .isEqualTo(0.0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BASE64", "NUMERIC"})
    void whatKafkaWritesIsRead(String decimalFormat) {
        Schema schema = SchemaBuilder.struct()
                .field("tiny", Schema.INT8_SCHEMA)
                .field("nan", Schema.FLOAT32_SCHEMA)
                .field("infinite", Schema.FLOAT64_SCHEMA)
                .field("price", Decimal.schema(10))
                .field("time", Time.SCHEMA)
                .field("at", Timestamp.SCHEMA)
                .field(
                        "unset",
                        SchemaBuilder.string().optional().defaultValue("x").build())
                .field("prices", SchemaBuilder.array(Decimal.schema(2)).build())
                .field(
                        "names",
                        SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA)
                                .build())
                .build();
        Struct value = new Struct(schema)
                .put("tiny", (byte) -1)
                .put("nan", Float.NaN)
                .put("infinite", Double.NEGATIVE_INFINITY)
                .put("price", new BigDecimal("0.0000000010"))
                .put("time", Date.from(Instant.ofEpochMilli(1)))
                .put("at", Date.from(Instant.parse("1582-10-10T00:00:00.001Z")))
                .put("prices", List.of(new BigDecimal("1.50")))
                .put("names", Map.of(1, "a"));

        Message message =
                new ConnectDecoder().decode("t", null, converter(decimalFormat).fromConnectData("t", schema, value));

        assertThat(rows(message).texts(0))
                .containsExactly(
                        "-1",
                        "NaN",
                        "-Infinity",
                        "0.0000000010",
                        "00:00:00.001",
                        "1582-10-10 00:00:00.001+00",
                        null,
                        "[1.50]",
                        "[[1,\"a\"]]");
    }
}
