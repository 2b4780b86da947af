package dev.landfall.reader.cursor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The stored position of a cursor, which one read leaves for the next. It holds values, never SQL.
 *
 * @param type the column's declared type
 * @param incarnation see {@link CursorTable#incarnation}
 * @param from where the next read starts; null for the first row
 * @param greatest the greatest value seen so far, unless the cursor is a time
 * @param marks the bounds that the position waits to advance to, from the oldest to the newest
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Position(
        String column,
        String type,
        String incarnation,
        @Nullable CursorBound from,
        @Nullable String greatest,
        List<Mark> marks) {
    private static final JsonMapper JSON = JsonMapper.builder().build();

    /**
     * A bound to which a read may advance the position, once the transactions have ended and the due time has come.
     *
     * @param due in seconds since 1970, by the server's clock
     */
    record Mark(CursorBound edge, List<String> transactions, long due) {
        boolean isReady(Instant now) {
            return transactions.isEmpty() && due <= now.getEpochSecond();
        }
    }

    Position {
        requireNonNull(column);
        requireNonNull(type);
        requireNonNull(incarnation);
        marks = List.copyOf(marks);
    }

    /** Empty for a text that is not a position. */
    static Optional<Position> parse(String json) {
        try {
            return Optional.ofNullable(JSON.readValue(json, Position.class));
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    String toJson() {
        return JSON.writeValueAsString(this);
    }
}
