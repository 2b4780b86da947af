package dev.landfall.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What a broker tells of a message, as the text of control columns. None of it can make the message a reject. */
public final class MessageMetadata {
    public static final Column SENT_AT =
            ControlColumns.origin("_sent_at", DataType.of(TypeKind.INSTANT), "the message's own timestamp");
    public static final Column HEADERS =
            ControlColumns.origin("_headers", DataType.of(TypeKind.JSON), "the message's headers");

    private static final long YEAR_10000 = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();
    private static final String HEX = "\\x";

    private MessageMetadata() {}

    /** Null for what is no time, as when a publisher counts in another unit. */
    public static @Nullable String time(long epochMillis) {
        return epochMillis < 0 || epochMillis > YEAR_10000
                ? null
                : Instant.ofEpochMilli(epochMillis).toString();
    }

    /** Bytes as they read in UTF-8, or else as {@code \x} and hex digits. */
    public static @Nullable String text(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        String text = new String(bytes, UTF_8);
        boolean plain = text.indexOf('\0') < 0
                && !text.startsWith(HEX)
                && (text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes));
        return plain ? text : HEX + HexFormat.of().formatHex(bytes);
    }

    public static @Nullable String json(Map<String, ?> headers) {
        return headers.isEmpty() ? null : JsonMapper.shared().writeValueAsString(headers);
    }
}
