package dev.landfall.transform;

import dev.landfall.connector.row.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step, bound to the slots of one table's rows. It throws an {@link IllegalArgumentException} with a reject's reason. */
sealed interface Operation {
    String step();

    /** The slots that it reads. */
    List<Slot> inputs();

    /** Makes a value from a row's slots. */
    interface Maker {
        @Nullable
        Value make(@Nullable Value[] row);
    }

    /** Tells from a row's slots whether it is kept. */
    interface Judge {
        boolean keeps(@Nullable Value[] row);
    }

    record Fill(String step, List<Slot> inputs, Slot output, Maker maker) implements Operation {}

    record Keep(String step, List<Slot> inputs, Judge judge) implements Operation {}
}
