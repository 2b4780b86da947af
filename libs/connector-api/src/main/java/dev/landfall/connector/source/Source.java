package dev.landfall.connector.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** An open source of tables. Thread-safe. Where it can, it reads all of them as of one moment. */
public interface Source extends AutoCloseable {
    /** The default prefix of this source's tables in the ODS. */
    String name();

    /** Tells this source from any other, whatever host name or login reaches it. Holds no secret. */
    String identity();

    /** Present if the {@link #identity} can change while the data stays, or stay while the data changes hands. */
    default Optional<ServerStamp> stamp() {
        return Optional.empty();
    }

    /** Everything that can be read, apart from the server's own tables and Landfall's. */
    List<SourceTable> tables();

    /** The columns that {@code SELECT *} gives, if the table has invisible ones too. */
    default Optional<List<String>> visibleColumns(SourceTable table) {
        return Optional.empty();
    }

    /** Describes a table, and checks that it can be read as selected. Reads no rows. */
    Scan read(SourceTable table, Selection selection);

    /** Describes a query's result likewise, as a table of the given name that has no key of its own. */
    default Scan query(TablePath name, String query, Selection selection) {
        throw LandfallException.usage(name() + " cannot be read with --query.");
    }

    /** The zone in which the source evaluates the user's SQL, if that is known. */
    default Optional<ZoneId> sqlZone() {
        return Optional.empty();
    }

    /** Ends the moment that reads have shared so far, and frees what kept it. Later reads share a new one. */
    default void release() {}

    @Override
    void close();
}
