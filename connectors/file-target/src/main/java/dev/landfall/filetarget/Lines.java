package dev.landfall.filetarget;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one file's rows as text. */
sealed interface Lines permits SeparatedLines, JsonLines {
    /** What comes before the rows. */
    String head();

    /** Appends a row, whose values are in their text form, and its line's end. */
    void append(@Nullable String[] values, StringBuilder out);

    default boolean canHold(String value) {
        return true;
    }

    List<String> notes();
}
