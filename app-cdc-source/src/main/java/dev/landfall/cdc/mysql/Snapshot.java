package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.cdc.flow.LogSchema;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.util.Retry;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlCatalog;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlTable;
import dev.landfall.reader.mysql.MySqlSource;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A consistent view of the source at a moment after all rows that have been read from the log so far. It holds no lock
 * between reads.
 */
final class Snapshot implements AutoCloseable {

    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final int VALUES_AT_ONCE = 500;
    private static final Retry RETRY = Retry.every(Duration.ofMillis(5)).maxAttempts(400);

    /** If this process stalls, the server must not keep old rows for it for long. */
    static final Duration LIFE = Duration.ofMinutes(5);

    private final Session session;
    private final MySqlSource source;
    private final long end;

    Snapshot(Server server, MySqlSource source, Progress progress) {
        this.source = source;
        this.session = server.database().session();
        try {
            session.execute("set @landfall_idle = @@wait_timeout, wait_timeout = " + LIFE.toSeconds());
            session.begin();
            this.end = server.mariadb()
                    ? startPast(server, progress.lastRows())
                    : startPast(server, requireNonNull(progress.begunGtids()));
            session.execute("savepoint unlocked");
        } catch (RuntimeException e) {
            session.discard();
            throw e;
        }
    }

    /** Retries, because the log shows a commit just before other sessions see it. */
    private long startPast(Server server, long position) {
        return RETRY.untilPresent(
                        () -> Optional.of(server.startSnapshot(session).order()).filter(at -> at > position))
                .orElseThrow(Server::uncommitted);
    }

    private long startPast(Server server, String gtids) {
        server.awaitVisible(session, gtids);
        session.execute(Server.SNAPSHOT);
        return server.end(session).order();
    }

    /** Returns a position in the log from which on the snapshot sees nothing. */
    long end() {
        return end;
    }

    /**
     * Reads the rows that have any of some values in these columns, as the server compares them.
     *
     * @param table as the log has it now, with the columns to read
     * @param values as literals
     * @throws LandfallException if there are more than the most, or the table is no longer the same
     */
    void read(
            TableSchema table,
            List<String> wanted,
            List<String> columns,
            Collection<List<String>> values,
            int most,
            Consumer<RowBatch> each) {
        try {
            // The table cannot be altered from here on.
            session.execute("select 1 from " + SQL.quote(table.path()) + " limit 0");
            MySqlTable now = new MySqlCatalog(session).describe(table.path());
            if (!LogSchema.sameRows(now.schema(), table)) {
                throw LandfallException.retryable(table.path() + " has been altered since.");
            }
            List<List<String>> all = List.copyOf(values);
            AtomicInteger left = new AtomicInteger(most);
            for (int from = 0; from < all.size(); from += VALUES_AT_ONCE) {
                String where = all.subList(from, Math.min(from + VALUES_AT_ONCE, all.size())).stream()
                        .map(tuple -> "(" + String.join(", ", tuple) + ")")
                        .collect(joining(", ", "(" + SQL.quoteAll(columns) + ") in (", ") limit " + (left.get() + 1)));
                source.read(session, now, wanted, where, rows -> {
                    left.addAndGet(-rows.read());
                    each.accept(rows);
                });
                if (left.get() < 0) {
                    throw LandfallException.retryable("Too many rows of " + table.path() + " have changed.");
                }
            }
        } finally {
            session.execute("rollback to unlocked");
        }
    }

    @Override
    public void close() {
        try (session) {
            session.execute("set wait_timeout = @landfall_idle");
        } catch (LandfallException e) {
            // It is broken, and holds nothing.
        }
    }
}
