package dev.landfall.engine.follow;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import java.util.List;

/** Polls one table for a {@link Poller}, and remembers what it needs from one poll to the next. */
interface TablePoll {
    /**
     * The table that is to be polled now.
     *
     * @param identity the source's {@link Source#identity}
     * @param name the name under which the table's rows are sent
     * @param several whether the job has other tables too
     */
    record Table(Source source, String identity, SourceTable listed, SourceName name, boolean several) {}

    /** Sends what is new in the table, commits it with the table's checkpoint, and returns any notes for the user. */
    List<String> run(Table table);
}
