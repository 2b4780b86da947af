package dev.landfall.core.source;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.schema.TablePath;
import java.util.List;

/** An open source of tables. Thread-safe. Where it can, it reads all of them as of one moment. */
public interface Source extends AutoCloseable {
    /** The default prefix of this source's tables in the ODS. */
    String name();

    /** Tells this source from any other, whatever host name or login reaches it. Holds no secret. */
    String identity();

    /** Everything that can be read, apart from the server's own tables and Landfall's. */
    List<SourceTable> tables();

    /** Describes a table, and checks that it can be read as selected. Reads no rows. */
    TableRead read(SourceTable table, Selection selection);

    /** Describes a query's result likewise, as a table of the given name that has no key of its own. */
    default TableRead query(TablePath name, String query, Selection selection) {
        throw LandfallException.usage(name() + " cannot be read with --query.");
    }

    /** Ends the moment that reads have shared so far, and frees what kept it. Later reads share a new one. */
    default void release() {}

    @Override
    void close();
}
