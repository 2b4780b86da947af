package dev.landfall.connector.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A source that has no catalog and no queries. It must go through its records to know their model, and it alone can tell
 * which of them are new, so each read starts from the position that the last one gave.
 */
public interface RecordSource extends Source {

    /**
     * Finds what is to be loaded.
     *
     * @param position what the last increment that landed gave; null if none has
     * @param existing the table that it will land in, where that is known
     */
    Increment next(SourceTable table, @Nullable String position, @Nullable TableSchema existing);

    /** Names who is told when {@link #next} starts to wait, as it does for a rate limit. */
    default void tellWaits(Consumer<String> notices) {}

    @Override
    default Scan read(SourceTable table, Selection selection) {
        throw LandfallException.usage(
                "Only a database's tables can be read again for this, and " + table.path() + " is none.");
    }
}
