package dev.landfall.engine.sink;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.TableReport;

/** Is told what a {@link StreamSink} does, from any thread. */
public interface SinkListener {
    /** The rows have committed. */
    void landed(TablePath target, RowCounts counts);

    /** A load has committed, or has met a new trouble. */
    default void tried(TableReport load) {}

    /** Something that an operator should know. */
    void notice(String text);
}
