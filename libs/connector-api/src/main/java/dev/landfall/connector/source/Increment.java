package dev.landfall.connector.source;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Map;

/** What a {@link RecordSource} has to load. Of two rows with one key, the later by split and position holds. */
public interface Increment extends Scan {

    /** What the rows mean for those that landed before. */
    enum Scope {
        /** There is nothing to load, and the schema says nothing. */
        NOTHING,
        /** They are new, or newer than the rows with their keys. */
        ADDED,
        /** They are all the rows that there are. */
        WHOLE
    }

    /** One with nothing to load, which may still move the position. */
    static Increment nothing(TablePath table, String position, List<String> notes) {
        return new NoIncrement(new TableSchema(table, List.of(), List.of(), null), position, notes);
    }

    Scope scope();

    /** Its estimate of the rows is zero just when there are none. */
    @Override
    SplitPlan split(SplitHints hints);

    /** Where the next increment starts once this one has landed, in the source's own format. Holds no secret. */
    String position();

    /** The files whose earlier rows these take the place of, as {@link ControlColumns#SOURCE_FILE} names them. */
    default List<String> superseded() {
        return List.of();
    }

    /**
     * The same records, for a table that has these types in their inferred columns. A value that does not fit one is a
     * reject, and the others are read as they would be without it.
     */
    Increment landingIn(Map<String, TargetType> types);

    @Override
    default CursorScan since(Cursor cursor) {
        throw new UnsupportedOperationException("An increment has been narrowed already");
    }
}
