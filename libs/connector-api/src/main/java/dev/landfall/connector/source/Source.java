package dev.landfall.connector.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An open source of tables. It must be thread-safe. A source that has snapshots reads all of its tables as of one
 * moment.
 *
 * <p>Only {@link #identity}, {@link #tables} and {@link #scan(SourceTable, Selection, String)} are required.
 */
public interface Source extends AutoCloseable {
    /**
     * A text that tells this source from any other, whatever host name or login reaches it. The ledger stores it to
     * know which source a table belongs to, so it must hold no secret.
     */
    String identity();

    /** The tables that can be read, apart from the server's own and Landfall's. */
    List<SourceTable> tables();

    /**
     * Describes a table, and checks that it can be read as selected. A source that has a catalog reads no rows yet.
     *
     * @param position the {@link Scan#position} of the last scan whose rows were committed, or null to start from the
     *     beginning. It is always null unless the source declares {@link SourceCapabilities.Feature#OWN_POSITION}
     */
    Scan scan(SourceTable table, Selection selection, @Nullable String position);

    /** Scans a table from its beginning. */
    default Scan scan(SourceTable table, Selection selection) {
        return scan(table, selection, null);
    }

    /** The default prefix of this source's tables in the target, such as a database's name. It may be empty. */
    default String name() {
        return "";
    }

    /**
     * Further evidence of which server this is, for a source whose {@link #identity} only says where the server runs.
     */
    default Optional<ServerStamp> stamp() {
        return Optional.empty();
    }

    /** The columns that {@code SELECT *} gives, if the table has invisible columns too. */
    default Optional<List<String>> visibleColumns(SourceTable table) {
        return Optional.empty();
    }

    /** Scans the result of a query, as a table that has the given name and no key of its own. */
    default Scan query(TablePath name, String query, Selection selection) {
        throw LandfallException.usage("This source cannot be read with --query.");
    }

    /** The time zone in which the source evaluates the user's SQL, if that is known. */
    default Optional<ZoneId> sqlZone() {
        return Optional.empty();
    }

    /** Gives the source a way to tell the user that a scan has started to wait, for example for a rate limit. */
    default void reportWaitsTo(Consumer<String> notices) {}

    /** Ends the snapshot that the scans have shared so far. Later scans share a new one. */
    default void release() {}

    /** Disconnects. Another thread may call this to break off a read. */
    @Override
    default void close() {}
}
