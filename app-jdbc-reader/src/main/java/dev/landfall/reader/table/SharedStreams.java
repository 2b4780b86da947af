package dev.landfall.reader.table;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.reader.split.Bounds;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The queries that the splits of one read share. Each lives only in the process that planned it. Thread-safe. */
public final class SharedStreams {
    private final TablePath table;
    private final Map<Bounds, SharedStream> streams = new ConcurrentHashMap<>();

    public SharedStreams(TablePath table) {
        this.table = table;
    }

    /** The query starts when one of the splits with these bounds first asks for rows. */
    public void offer(Bounds share, Supplier<SplitReader> query) {
        streams.put(share, new SharedStream(table, query));
    }

    public SplitReader open(Split split) {
        SharedStream stream = streams.get(Bounds.of(split));
        if (stream == null) {
            throw SharedStream.interrupted(table);
        }
        return stream.open(split.number());
    }
}
