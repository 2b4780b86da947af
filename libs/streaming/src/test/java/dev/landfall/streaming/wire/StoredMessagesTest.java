package dev.landfall.streaming.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.engine.sink.StreamRecord;
import dev.landfall.messages.ChangeBatchFormat;
import dev.landfall.messages.Heartbeat;
import dev.landfall.testkit.StoredData;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The fixture has a line for each record of a topic, with its bytes escaped as in a URL. */
class StoredMessagesTest {
    private static final String FIXTURE = "kafka-records.txt";
    private static final String HEARTBEAT = "kafka-heartbeat.hex";
    private static final TablePath PATH = new TablePath("sales", "orders");
    private static final SourceName SOURCE = new SourceName("shop", PATH);
    private static final TableSchema SMALL = new TableSchema(
            PATH,
            List.of(Column.of("id", DataType.of(TypeKind.INT32)), Column.of("note", DataType.of(TypeKind.TEXT))),
            List.of("id"),
            null);

    private record Value(DataType type, Consumer<RowBatchBuilder> put, String text) {}

    private static final List<Value> VALUES = List.of(
            new Value(DataType.of(TypeKind.BOOLEAN), row -> row.putBoolean(true), "true"),
            new Value(DataType.of(TypeKind.INT16), row -> row.putShort((short) -2), "-2"),
            new Value(DataType.of(TypeKind.INT32), row -> row.putInt(3), "3"),
            new Value(DataType.of(TypeKind.INT64), row -> row.putLong(1L << 40), "1099511627776"),
            new Value(DataType.decimal(9, 2), row -> row.putDecimal("-12345.67".getBytes(UTF_8)), "-12345.67"),
            new Value(DataType.of(TypeKind.FLOAT32), row -> row.putFloat(1.5f), "1.5"),
            new Value(DataType.of(TypeKind.FLOAT64), row -> row.putDouble(-0.25), "-0.25"),
            text(DataType.of(TypeKind.CHAR, 2), "de"),
            text(DataType.of(TypeKind.VARCHAR, 9), "größer"),
            text(DataType.of(TypeKind.TEXT), "a\nb"),
            text(DataType.of(TypeKind.JSON), "{ }"),
            new Value(DataType.of(TypeKind.JSONB), row -> row.putJsonb("[1]".getBytes(UTF_8)), "[1]"),
            new Value(
                    DataType.of(TypeKind.UUID),
                    row -> row.putBytes(HexFormat.of().parseHex("000102030405060708090a0b0c0d0e0f")),
                    "00010203-0405-0607-0809-0a0b0c0d0e0f"),
            new Value(
                    DataType.of(TypeKind.BITS, 3),
                    row -> row.putBytes(HexFormat.of().parseHex("00000003a0")),
                    "101"),
            new Value(DataType.of(TypeKind.DATE), row -> row.putInt(31), "2000-02-01"),
            new Value(DataType.of(TypeKind.TIME), row -> row.putLong(61_000_001), "00:01:01.000001"),
            new Value(DataType.of(TypeKind.LOCAL_DATETIME), row -> row.putLong(-1), "1999-12-31 23:59:59.999999"),
            new Value(DataType.of(TypeKind.INSTANT), row -> row.putLong(1), "2000-01-01 00:00:00.000001+00"),
            new Value(
                    DataType.of(TypeKind.INTERVAL), row -> row.putInterval(1, 2, 3_000_000), "1 mons 2 days 00:00:03"),
            new Value(DataType.of(TypeKind.BYTES), row -> row.putBytes(new byte[] {0, -1}), "\\x00ff"),
            text(DataType.nativeType("integer[]"), "{1,2}"));

    private static Value text(DataType type, String text) {
        return new Value(type, row -> row.putBytes(text.getBytes(UTF_8)), text);
    }

    private static ChangeBatch everyType() {
        TableSchema schema = new TableSchema(
                PATH,
                VALUES.stream()
                        .map(value -> Column.of(value.type().kind().name(), value.type()))
                        .toList(),
                List.of("INT32"),
                "A comment");
        RowBatchBuilder rows = new RowBatchBuilder(schema);
        rows.beginRow();
        VALUES.forEach(value -> value.put().accept(rows));
        rows.endRow();
        rows.rejectRow(new Reject(2, "INT32=4", "DATE", "Not a date.", "{\"DATE\":\"soon\"}"));
        BatchHeader header =
                new BatchHeader(SOURCE, "origin", schema, BatchHeader.Effect.ROWS, "INSTANT", "BOOLEAN", true);
        return new ChangeBatch(
                header.superseding(List.of("orders.csv")),
                ChangeBatch.Piece.WHOLE,
                rows.build().withCounts(1, new Filtered(2, 0)));
    }

    private static ChangeBatch small(
            BatchHeader.Effect effect, ChangeBatch.Piece piece, @Nullable CaptureEvent captured, String note) {
        RowBatchBuilder rows = new RowBatchBuilder(SMALL);
        if (piece == ChangeBatch.Piece.WHOLE || piece == ChangeBatch.Piece.MIDDLE) {
            rows.beginRow();
            rows.putInt(1);
            rows.putBytes(note.getBytes(UTF_8));
            rows.endRow();
        }
        return new ChangeBatch(
                new BatchHeader(
                        SOURCE,
                        "origin",
                        SMALL,
                        effect,
                        effect == BatchHeader.Effect.WINDOW ? "id" : null,
                        null,
                        false,
                        captured),
                piece,
                rows.build());
    }

    private static List<ChangeBatch> everyKind() {
        List<ChangeBatch> all = new ArrayList<>(List.of(
                everyType(),
                small(BatchHeader.Effect.SNAPSHOT, ChangeBatch.Piece.FIRST, null, ""),
                small(BatchHeader.Effect.SNAPSHOT, ChangeBatch.Piece.MIDDLE, null, "7".repeat(1_000_000)),
                small(BatchHeader.Effect.SNAPSHOT, ChangeBatch.Piece.LAST, null, ""),
                small(BatchHeader.Effect.WINDOW, ChangeBatch.Piece.WHOLE, null, "polled")));
        for (CaptureEvent.Step step : CaptureEvent.Step.values()) {
            CaptureEvent captured = switch (step) {
                case CASCADE, ADD_COLUMN, DROP_COLUMN, HOLD -> CaptureEvent.of(step, "note");
                case RENAME_COLUMN -> CaptureEvent.of(step, "remark", "note");
                case RENAME_TABLE, TAKE_NAME -> CaptureEvent.of(step, "shop", "sales", "old_orders");
                default -> CaptureEvent.of(step);
            };
            all.add(small(
                    BatchHeader.Effect.ROWS,
                    captured.isEdit() ? ChangeBatch.Piece.EDIT : ChangeBatch.Piece.WHOLE,
                    captured,
                    "captured"));
        }
        return all;
    }

    private static List<Object> content(ChangeBatch batch) {
        RowBatch rows = batch.rows();
        return List.of(
                batch.header(),
                batch.piece(),
                IntStream.range(0, rows.size()).mapToObj(rows::texts).toList(),
                rows.rejects(),
                rows.zeroDates(),
                rows.filtered());
    }

    private static void make() throws IOException {
        StringBuilder lines = new StringBuilder();
        everyKind()
                .forEach(batch -> Part.split(ChangeBatchFormat.write(batch), value -> {
                    for (byte one : value) {
                        lines.append(
                                one >= ' ' && "%+<\u007f".indexOf(one) < 0
                                        ? Character.toString(one)
                                        : "%%%02X".formatted(one));
                    }
                    lines.append('\n');
                }));
        StoredData.write(FIXTURE, lines.toString());
    }

    @Test
    void eachKindOfMessageOfFormat1IsReadAsItWasMeant() throws IOException {
        if (StoredData.MAKE) {
            make();
        }
        List<String> records = StoredData.read(FIXTURE).lines().toList();
        PartitionReader reader = new PartitionReader("topic", 0, "topic-0");
        List<StreamRecord> read = new ArrayList<>();
        for (int offset = 0; offset < records.size(); offset++) {
            reader.read(
                    offset,
                    null,
                    URLDecoder.decode(records.get(offset), ISO_8859_1).getBytes(ISO_8859_1),
                    read::add);
        }

        assertThat(read)
                .as("one message is in two parts")
                .hasSize(records.size() - 1)
                .hasOnlyElementsOfType(StreamRecord.Rows.class);
        List<ChangeBatch> changeBatches = read.stream()
                .map(record -> ((StreamRecord.Rows) record).changeBatch())
                .toList();
        assertThat(changeBatches.get(0).rows().texts(0))
                .isEqualTo(VALUES.stream().map(Value::text).toList());
        assertThat(changeBatches)
                .map(StoredMessagesTest::content)
                .isEqualTo(everyKind().stream().map(StoredMessagesTest::content).toList());
    }

    @Test
    void aHeartbeatOfFormat1NamesItsTimeAndItsTables() throws IOException {
        Heartbeat heartbeat =
                new Heartbeat(Instant.parse("2026-01-01T00:00:00Z"), Set.of(Heartbeat.mark("shop.orders")));
        if (StoredData.MAKE) {
            StoredData.write(HEARTBEAT, HexFormat.of().formatHex(heartbeat.bytes()));
        }

        assertThat(Heartbeat.of(HexFormat.of().parseHex(StoredData.read(HEARTBEAT))))
                .contains(heartbeat);
    }
}
