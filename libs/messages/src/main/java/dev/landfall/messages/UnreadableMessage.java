package dev.landfall.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.transform.RejectRows;
import dev.landfall.transform.WithheldRecords;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message that belongs to no table, as the reject that keeps its bytes. */
public final class UnreadableMessage {
    private static final TableSchema RECORD = new TableSchema(
            TablePath.UNREADABLE,
            Stream.of("topic", "partition", "offset", "key", "value")
                    .map(name -> Column.of(name, DataType.of(TypeKind.TEXT)))
                    .toList(),
            List.of("topic", "partition", "offset"),
            null);

    private static final BatchHeader HEADER = new BatchHeader(
            new SourceName("streams", TablePath.UNREADABLE), "", RECORD, BatchHeader.Effect.ROWS, null, null, false);

    private UnreadableMessage() {}

    public static Reject reject(
            String topic, int partition, long offset, byte @Nullable [] key, byte @Nullable [] value, String why) {
        RowBatchBuilder record = new RowBatchBuilder(RECORD);
        record.beginRow(offset);
        Stream.of(topic, partition, offset)
                .forEach(part -> record.putBytes(part.toString().getBytes(UTF_8)));
        for (byte[] bytes : Arrays.<byte @Nullable []>asList(key, value)) {
            if (bytes == null) {
                record.putNull();
            } else {
                record.putBytes(bytes);
            }
        }
        record.endRow();
        return record.build().reject(0, null, "The message cannot be read: " + why.replaceFirst("\\.?$", "."));
    }

    /** Such a reject as a change source sends it. */
    public static ChangeBatch changeBatch(Reject reject) {
        RowBatchBuilder rows = new RowBatchBuilder(RECORD);
        rows.rejectRow(reject);
        return new ChangeBatch(HEADER, ChangeBatch.Piece.WHOLE, rows.buildSmall());
    }

    /** Returns a batch of such rejects with their messages' bytes moved to files. */
    public static ChangeBatch withheld(ChangeBatch changeBatch) {
        WithheldRecords kept = new WithheldRecords(false);
        List<Reject> rejects = changeBatch.rows().rejects().stream()
                .map(reject -> RejectRows.withheld(reject, List.of("key", "value"), kept))
                .toList();
        kept.flush();
        return new ChangeBatch(HEADER, changeBatch.piece(), changeBatch.rows().slice(0, 0, rejects));
    }

    public static boolean isSource(SourceName source) {
        return source.equals(HEADER.source());
    }
}
