package dev.landfall.messages;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.PackedRows;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes and reads a {@link ChangeBatch} as self-contained bytes, for Kafka and for parked messages. The layout is the
 * magic number, the version, the kind, a length and that much JSON, and then packed rows to the end. Other kinds of
 * message, such as a heartbeat, have other numbers for their kind.
 */
public final class ChangeBatchFormat {
    /** The byte 0x89, with which no text starts, and "LFM". */
    public static final int MAGIC = 0x894C464D;

    public static final byte VERSION = 1;

    private static final int PREFIX = Integer.BYTES + 2;
    private static final byte ROWS = 1;
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .build();

    private record Preface(
            @JsonProperty("heading") BatchHeader header,
            ChangeBatch.Piece piece,
            List<Reject> rejects,
            int zeroDates,
            Filtered filtered) {}

    private ChangeBatchFormat() {}

    public static boolean marks(byte[] bytes) {
        return bytes.length >= Integer.BYTES && ByteBuffer.wrap(bytes).getInt() == MAGIC;
    }

    /** A message of some kind, with room for so many bytes more. */
    public static ByteBuffer start(byte kind, int length) {
        return ByteBuffer.allocate(PREFIX + length).putInt(MAGIC).put(VERSION).put(kind);
    }

    /** What follows the kind, if the message is of this version and that kind. */
    public static Optional<ByteBuffer> body(byte[] message, byte kind) {
        return message.length >= PREFIX
                        && marks(message)
                        && message[PREFIX - 2] == VERSION
                        && message[PREFIX - 1] == kind
                ? Optional.of(ByteBuffer.wrap(message).position(PREFIX))
                : Optional.empty();
    }

    public static byte[] write(ChangeBatch changeBatch) {
        RowBatch rows = changeBatch.rows();
        byte[] preface = JSON.writeValueAsBytes(new Preface(
                changeBatch.header(), changeBatch.piece(), rows.rejects(), rows.zeroDates(), rows.filtered()));
        int length = rows.byteSize();
        return start(ROWS, Integer.BYTES + preface.length + length)
                .putInt(preface.length)
                .put(preface)
                .put(rows.data(), 0, length)
                .array();
    }

    /**
     * Reads and checks a message.
     *
     * @throws IllegalArgumentException with what is wrong with it
     */
    public static ChangeBatch read(byte[] bytes) {
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            if (in.getInt() != MAGIC || in.get() != VERSION || in.get() != ROWS) {
                throw new IllegalArgumentException("it is of a version or a kind that this Landfall does not know");
            }
            int length = in.getInt();
            if (length < 0 || length > in.remaining()) {
                throw new BufferUnderflowException();
            }
            JsonNode json = JSON.readTree(bytes, in.position(), length);
            // Every field is required but this one, which only some polls send.
            if (json.path("heading") instanceof ObjectNode header && !header.has("range")) {
                header.putNull("range");
            }
            Preface preface = JSON.treeToValue(json, Preface.class);
            if (!isComplete(preface)) {
                throw new IllegalArgumentException("its heading is incomplete");
            }
            byte[] rows = Arrays.copyOfRange(bytes, in.position() + length, bytes.length);
            return new ChangeBatch(
                    preface.header(),
                    preface.piece(),
                    PackedRows.read(preface.header().schema(), rows, preface.rejects(), 0)
                            .withCounts(preface.zeroDates(), preface.filtered()));
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("it is cut short", e);
        } catch (JacksonException e) {
            throw new IllegalArgumentException("its heading is damaged: " + e.getOriginalMessage(), e);
        }
    }

    private static boolean isComplete(@Nullable Preface preface) {
        return preface != null
                && present(preface.header(), preface.piece(), preface.rejects(), preface.filtered())
                && present(preface.header().effect(), preface.header().schema().path())
                && present(
                        preface.header().schema().path().schema(),
                        preface.header().schema().path().name())
                && preface.header().schema().columns().stream()
                        .allMatch(column -> present(column.type(), column.declaredType())
                                && present(column.type().kind(), column.type().nativeName()))
                && preface.rejects().stream().allMatch(ChangeBatchFormat::isComplete);
    }

    private static boolean isComplete(@Nullable Reject reject) {
        return reject != null
                && present(reject.key(), reject.reason(), reject.row())
                && requireNonNullElse(reject.column(), "").indexOf('\0') < 0
                && JSON.readTree(reject.row()).isObject();
    }

    private static boolean present(@Nullable Object... values) {
        return Stream.of(values).allMatch(Objects::nonNull);
    }
}
