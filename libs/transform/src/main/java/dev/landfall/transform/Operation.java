package dev.landfall.transform;

import dev.landfall.connector.row.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Step} that the {@link Pipeline} has bound to the slots of one table's rows. It either fills a slot or
 * decides whether the row is kept. {@link Row#run} runs the operations in order. One that fails throws an
 * {@link IllegalArgumentException} with the reject's reason.
 */
sealed interface Operation {
    String step();

    /** The slots that it reads. */
    List<Slot> inputs();

    /** Computes a value from a row's slots. */
    interface Maker {
        @Nullable
        Value make(@Nullable Value[] row);
    }

    /** Decides from a row's slots whether the row is kept. */
    interface Condition {
        boolean keeps(@Nullable Value[] row);
    }

    record Fill(String step, List<Slot> inputs, Slot output, Maker maker) implements Operation {}

    record Keep(String step, List<Slot> inputs, Condition condition) implements Operation {}
}
