package dev.landfall.engine.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.transform.RejectRows;
import dev.landfall.engine.transform.WithheldRecords;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message that belongs to no table, as the reject that keeps its bytes. */
public final class UnreadableMessage {
    private static final TableSchema RECORD = new TableSchema(
            Inbox.UNREADABLE,
            Stream.of("topic", "partition", "offset", "key", "value")
                    .map(name -> Column.of(name, DataType.of(TypeKind.TEXT)))
                    .toList(),
            List.of("topic", "partition", "offset"),
            null);

    private static final Heading HEADING = new Heading(
            new SourceName("streams", Inbox.UNREADABLE), "", RECORD, Heading.Effect.ROWS, null, null, false);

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

    /** Such a reject as a feed sends it. */
    public static Arrival arrival(Reject reject) {
        RowBatchBuilder rows = new RowBatchBuilder(RECORD);
        rows.rejectRow(reject);
        return new Arrival(HEADING, Arrival.Piece.WHOLE, rows.buildSmall());
    }

    /** The arrival of such rejects, with their messages' bytes in files instead. */
    public static Arrival withheld(Arrival arrival) {
        WithheldRecords kept = new WithheldRecords(false);
        List<Reject> rejects = arrival.rows().rejects().stream()
                .map(reject -> RejectRows.withheld(reject, List.of("key", "value"), kept))
                .toList();
        kept.flush();
        return new Arrival(HEADING, arrival.piece(), arrival.rows().slice(0, 0, rejects));
    }

    public static boolean isSource(SourceName source) {
        return source.equals(HEADING.source());
    }
}
