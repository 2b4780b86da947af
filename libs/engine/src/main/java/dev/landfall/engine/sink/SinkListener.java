package dev.landfall.engine.sink;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.TableReport;

/** Hears what a {@link StreamSink} does. The calls can come from any thread. */
public interface SinkListener {
    /** Rows have been committed to a table. */
    void committed(TablePath target, RowCounts counts);

    /** A load has been committed, or has failed in a new way. */
    default void tried(TableReport load) {}

    /** Takes a sentence for the operator. */
    void notice(String text);
}
