package dev.landfall.reader.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlTable;
import dev.landfall.reader.table.SessionReader;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads the parts of one table as of one snapshot. Thread-safe. */
final class SplitReads {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    private final Database database;
    private final MySqlTable table;
    private final Snapshots snapshots;
    private final AtomicReference<@Nullable List<String>> edgeRows = new AtomicReference<>();
    private @Nullable Storage storage;
    private @Nullable Snapshot snapshot;

    private record Storage(
            @Nullable String engine, @Nullable String created) {}

    SplitReads(Database database, MySqlTable table, Snapshots snapshots) {
        this.database = database;
        this.table = table;
        this.snapshots = snapshots;
    }

    /** Other engines show each query the latest rows, and so may the tables beneath a view. */
    boolean hasSnapshots() {
        return !table.view() && "InnoDB".equals(storage().engine());
    }

    boolean canBeParallel() {
        return hasSnapshots() && snapshots.allowParallelReads();
    }

    /** Starts one part's query in the snapshot that the source's splits share. */
    SplitReader open(TableSchema model, SessionReader.Query query) {
        return shared().read(model, guarded(query));
    }

    /** Runs the parts' queries one after another, in a session of their own. */
    SplitReader inTurn(TableSchema model, List<SessionReader.Query> queries) {
        Snapshot own = Snapshot.inOneSession(database);
        edgeRows.set(null);
        Iterator<SessionReader.Query> left = queries.iterator();
        return new SplitReader() {
            private SplitReader part = () -> null;

            @Override
            public @Nullable RowBatch next() {
                RowBatch batch = part.next();
                while (batch == null && left.hasNext()) {
                    part = own.read(model, guarded(left.next()));
                    batch = part.next();
                }
                if (batch == null) {
                    own.close();
                }
                return batch;
            }

            @Override
            public void close() {
                try (own) {
                    part.close();
                }
            }
        };
    }

    /** The table keeps to the snapshot of its first split, even if that is lost, until the source releases it. */
    private synchronized Snapshot shared() {
        if (snapshot == null || snapshot.isClosed()) {
            snapshot = snapshots.current();
            edgeRows.set(null);
        }
        return snapshot;
    }

    /**
     * The table is not locked between parts, so RENAME TABLE can put another in its place. That one was created at another
     * time or, failing that, has other rows in the same snapshot.
     */
    private SessionReader.Query guarded(SessionReader.Query query) {
        Storage planned = storage();
        return session -> {
            List<String> edges = edgeRows(session);
            edgeRows.compareAndSet(null, edges);
            if (!edges.equals(edgeRows.get()) || !planned.equals(storage(session))) {
                throw replaced();
            }
            return query.start(session);
        };
    }

    /** The hashes of the first and the last row, or of the first alone if no index orders them. Locks the table. */
    private List<String> edgeRows(Session session) {
        TableSchema schema = table.schema();
        String row = "(select " + RowHash.of(schema.columnNames().stream()) + " from " + SQL.quote(schema.path());
        boolean ordered = table.keyIsOrdered() && !schema.key().isEmpty();
        try {
            return session.texts(
                    ordered
                            ? "%1$s order by %2$s limit 1) union all %1$s order by %2$s desc limit 1)"
                                    .formatted(row, SQL.quote(schema.key().get(0)))
                            : row + " limit 1)");
        } catch (LandfallException e) {
            // The table or one of its columns is gone, and describing it afresh says which.
            throw e.kind() == LandfallException.Kind.USAGE ? replaced() : e;
        }
    }

    private synchronized Storage storage() {
        if (storage == null) {
            storage = database.call(this::storage);
        }
        return storage;
    }

    private Storage storage(Session session) {
        return session.first(
                        "select engine, concat(unix_timestamp(create_time)) from information_schema.tables where table_schema = database() and table_name = ?",
                        row -> new Storage(row.getString(1), row.getString(2)),
                        table.schema().path().name())
                .orElseThrow(this::replaced);
    }

    private LandfallException replaced() {
        return MySqlRelation.changed(table.schema().path(), null);
    }
}
