package dev.landfall.streaming.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.formats.connect.ConnectEncoder;
import dev.landfall.messages.ChangeBatchFormat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a source writes its rows. */
public enum WireFormat {
    /** Many rows a message, with their schema once. */
    LANDFALL,
    /** One row a message. Rejects, and rows that this format cannot carry, go to a topic of their own as Landfall's. */
    CONNECT_JSON;

    public static final Option<WireFormat> OPTION = Option.one(
                    "message-format",
                    "FORMAT",
                    WireFormat::parse,
                    "landfall, or connect-json for one row a message in Kafka Connect's JSON.")
            .withDefault("landfall");

    private static final int MOST_RECORD_BYTES = 1_000_000;

    /** Takes a message's records. */
    public interface Records {
        void row(byte @Nullable [] key, byte[] value);

        void reject(byte[] key, byte[] value);
    }

    private static WireFormat parse(String typed) {
        return switch (typed) {
            case "landfall" -> LANDFALL;
            case "connect-json" -> CONNECT_JSON;
            default -> throw new IllegalArgumentException("landfall or connect-json");
        };
    }

    /** Writes a batch as records, and returns how many of its rows are rejects afterwards. */
    public int write(ChangeBatch batch, Records records) {
        BatchHeader header = batch.header();
        RowBatch rows = batch.rows();
        byte[] table = header.source().toString().getBytes(UTF_8);
        if (this == LANDFALL) {
            Part.split(ChangeBatchFormat.write(batch), value -> records.row(table, value));
            return rows.rejects().size();
        }
        if (header.schema().key().isEmpty() || header.operation() != null) {
            throw LandfallException.usage(
                    "Connect's JSON takes neither a change table nor one with no key, whose rows would be doubled. Name a %s, or use %s landfall."
                            .formatted(SyncOptions.KEY, OPTION));
        }
        ConnectEncoder encoder = new ConnectEncoder(header.source().source(), header.schema());
        List<Reject> rejects = new ArrayList<>(rows.rejects());
        for (int row = 0; row < rows.size(); row++) {
            ConnectEncoder.Result result = encoder.encode(rows, row);
            if (result instanceof ConnectEncoder.Refused refused) {
                rejects.add(refused.reject());
            } else if (result instanceof ConnectEncoder.Encoded encoded) {
                byte[] key = requireNonNull(encoded.key());
                byte[] value = requireNonNull(encoded.value());
                if (key.length + value.length > MOST_RECORD_BYTES) {
                    rejects.add(
                            rows.reject(
                                    row,
                                    null,
                                    "In Connect's JSON the row is larger than a message may be. Use --message-format landfall."));
                } else {
                    records.row(key, value);
                }
            }
        }
        if (!rejects.isEmpty()) {
            BatchHeader plain = new BatchHeader(
                    header.source(),
                    header.origin(),
                    header.schema(),
                    BatchHeader.Effect.ROWS,
                    header.cursor(),
                    null,
                    false);
            RowBatchBuilder none = new RowBatchBuilder(header.schema());
            rejects.forEach(none::rejectRow);
            ChangeBatch refused = new ChangeBatch(plain, ChangeBatch.Piece.WHOLE, none.buildSmall());
            Part.split(ChangeBatchFormat.write(refused), value -> records.reject(table, value));
        }
        return rejects.size();
    }
}
