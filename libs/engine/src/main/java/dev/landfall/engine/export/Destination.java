package dev.landfall.engine.export;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Map;

/** An open place for exported files. Thread-safe. It connects again by itself after a transient failure. */
public interface Destination extends AutoCloseable {
    /** The file of each table, in their order. Fails if two would share one. */
    List<File> files(List<SourceName> tables, String server);

    /**
     * Remembers the tables whose files are written here. Returns those remembered from before that are none of them and still
     * have a file, each with that file's name.
     *
     * @param job tells this job from others that write here
     */
    default Map<SourceName, String> others(List<SourceName> tables, String job) {
        return Map.of();
    }

    @Override
    void close();

    /** Where one table goes. */
    interface File {
        /** What the user would call it. Holds no secret. */
        String name();

        /** Fails if what is there may not be replaced. Changes nothing. */
        void check();

        /** Locks the file, checks it, and starts its next content. */
        Draft begin(TableSchema columns);
    }

    /** A file's next content, for one thread. No reader sees it until it is published, and closing it before leaves nothing. */
    interface Draft extends AutoCloseable {
        /** Returns the rows that the file cannot hold. */
        List<Reject> write(RowBatch rows);

        /** Keeps a rejected row for the user, whether or not the file is published. */
        void store(Reject reject);

        /** How many rows the file has now, counted no further than the limit. */
        default long rowsToReplace(long limit) {
            return 0;
        }

        void publish();

        /** What the user should know, each a sentence for the summary. */
        List<String> notes();

        @Override
        void close();
    }
}
