package dev.landfall.engine.plan;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.target.ManagedTarget;
import java.util.List;

/** What becomes of a job's position when someone has emptied its table since the last load. */
enum EmptiedTable {
    NO,
    STARTS_OVER,
    GOES_ON;

    /**
     * A table may have been emptied on purpose, by someone who moves its rows elsewhere. That is likely for a user's
     * own table or one that is only appended to, and starting over would give them the rows twice.
     */
    static EmptiedTable of(Ownership table, Options options) {
        return table.usersOwn()
                        || table.isAppendedTo()
                        || options.has(LoadOptions.PRE_SQL)
                        || options.has(LoadOptions.POST_SQL)
                ? GOES_ON
                : STARTS_OVER;
    }

    /**
     * A table whose reader may take it away goes on, but says so, since a user may have removed it in order to start over.
     *
     * @param continues whether the load goes on from a position
     */
    static EmptiedTable ofCollected(boolean continues, ManagedTarget target, TablePath path) {
        return continues && target.isCollected(path) ? GOES_ON : NO;
    }

    List<String> notes() {
        return switch (this) {
            case NO -> List.of();
            case STARTS_OVER -> List.of("Read from the start, since the table has been emptied.");
            case GOES_ON ->
                List.of(
                        "The table has been emptied, and gets only what is new since its last load. To have all loaded again, give --reload for files, and otherwise --mode replace once.");
        };
    }
}
