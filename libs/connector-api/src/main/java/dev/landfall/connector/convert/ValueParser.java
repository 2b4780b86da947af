package dev.landfall.connector.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.CalendarTime;
import dev.landfall.connector.packed.NestedJson;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Packs values from the text that {@link ValueText} writes, or that PostgreSQL prints in its ISO style. */
public final class ValueParser {
    private ValueParser() {}

    /**
     * Puts the current row's next value. If the type cannot hold it whole, the row ends as a reject that keeps the text.
     *
     * @param text null for NULL
     */
    public static void put(RowBatchBuilder out, DataType type, @Nullable String text) {
        out.putString(type, text);
    }

    /** Likewise for a nested value that a user has written as JSON. */
    public static void putJson(RowBatchBuilder out, DataType type, String json) {
        try {
            NestedJson.PLAIN.read(type, json, out);
        } catch (UnfitValueException unfit) {
            out.putUnreadable(json.getBytes(UTF_8), unfit.reason(type));
        }
    }

    /** Likewise for a date or a time that has been read already, as so many microseconds after a packed day's midnight. */
    public static void putMoment(RowBatchBuilder out, DataType type, int day, long micros, Supplier<String> text) {
        try {
            if (type.kind() == TypeKind.TIME) {
                CalendarTime.putTime(type, micros, out);
            } else {
                CalendarTime.of(day, micros).put(type, out);
            }
        } catch (UnfitValueException unfit) {
            out.putUnreadable(text.get().getBytes(UTF_8), unfit.reason(type));
        }
    }
}
