package dev.landfall.streaming.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.engine.sink.StreamRecord;
import dev.landfall.messages.ChangeBatchFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionReaderTest {
    private static final TableSchema SCHEMA = new TableSchema(
            new TablePath("", "orders"),
            List.of(
                    Column.of("id", DataType.of(TypeKind.INT32)),
                    Column.of("total", DataType.decimal(9, 2)),
                    Column.of("scan", DataType.of(TypeKind.BYTES))),
            List.of("id"),
            null);
    private static final BatchHeader HEADING = new BatchHeader(
            new SourceName("shop", SCHEMA.path()), "here", SCHEMA, BatchHeader.Effect.ROWS, "id", null, false);

    private final PartitionReader reader = new PartitionReader("topic", 0, "topic-0");
    private final List<StreamRecord> read = new ArrayList<>();
    private final Random random = new Random(4);

    private ChangeBatch batch(int bytes) {
        RowBatchBuilder rows = new RowBatchBuilder(SCHEMA);
        byte[] scan = new byte[bytes];
        random.nextBytes(scan);
        rows.beginRow();
        rows.putInt(1);
        rows.putDecimal("-12345.67".getBytes(US_ASCII));
        rows.putBytes(scan);
        rows.endRow();
        rows.beginRow();
        rows.putInt(2);
        rows.putUnreadable("many".getBytes(UTF_8), "Not a number.");
        rows.putNull();
        rows.endRow();
        return new ChangeBatch(HEADING, ChangeBatch.Piece.WHOLE, rows.build());
    }

    private static List<byte[]> records(ChangeBatch batch) {
        List<byte[]> records = new ArrayList<>();
        Part.split(ChangeBatchFormat.write(batch), records::add);
        return records;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, Part.MOST_BYTES - 2000, Part.MOST_BYTES, 3_000_000})
    void aMessageOfAnySizeComesBackWithItsHeadingRowsAndRejects(int bytes) {
        ChangeBatch sent = batch(bytes);
        List<byte[]> records = records(sent);

        for (int i = 0; i < records.size(); i++) {
            assertThat(reader.restartAt(7 + i))
                    .as("reading again starts at the first part")
                    .isEqualTo(7);
            assertThat(records.get(i).length).isLessThan(1_000_000);
            reader.read(7 + i, null, records.get(i), read::add);
        }

        assertThat(reader.restartAt(99)).isEqualTo(99);
        assertThat(read).singleElement().isInstanceOfSatisfying(StreamRecord.Rows.class, rows -> {
            assertThat(rows.changeBatch().header()).isEqualTo(HEADING);
            assertThat(rows.changeBatch().rows().texts(0)).isEqualTo(sent.rows().texts(0));
            assertThat(rows.changeBatch().rows().rejects())
                    .hasSize(1)
                    .isEqualTo(sent.rows().rejects());
        });
    }

    @Test
    void aPartWithoutItsBeginningIsUnreadable() {
        reader.read(0, null, records(batch(1_000_000)).get(1), read::add);

        assertThat(read)
                .singleElement()
                .isInstanceOfSatisfying(
                        StreamRecord.Unreadable.class,
                        bad -> assertThat(bad.reject().reason()).contains("earlier parts are missing"));
    }

    @Test
    void aDamagedMessageIsUnreadableOrHasRowsThatCanBeShown() {
        byte[] whole = ChangeBatchFormat.write(batch(10));
        for (int i = 0; i < 5000; i++) {
            byte[] damaged = i % 10 == 0 ? Arrays.copyOf(whole, random.nextInt(whole.length)) : whole.clone();
            if (damaged.length > 0) {
                // Half of the blows go to the rows, which are the last few bytes.
                damaged[damaged.length - 1 - random.nextInt(i % 2 == 0 ? damaged.length : 44)] =
                        (byte) random.nextInt();
            }
            reader.read(i, null, damaged, read::add);
        }

        assertThat(read)
                .hasSize(5000)
                .hasAtLeastOneElementOfType(StreamRecord.Unreadable.class)
                .hasAtLeastOneElementOfType(StreamRecord.Rows.class);
        for (StreamRecord record : read) {
            if (record instanceof StreamRecord.Rows rows
                    && rows.changeBatch().rows().size() > 0) {
                assertThat(rows.changeBatch().rows().texts(0)).hasSize(3);
            }
        }
    }
}
