package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.target.Committable;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.SplitLog;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A split's entries in a detached ledger. Its transaction begins only when there is something to store. */
final class JdbcSplitLog implements SplitLog {
    private static final int HELD_BYTES = 4 * 1024 * 1024;

    private final Database database;
    private final LedgerSql sql;
    private final LoadEntries entries;
    private final Load load;
    private final int split;
    private final List<Reject> unstored = new ArrayList<>();
    private long unstoredBytes;
    private int digestParts;
    private @Nullable Session session;

    JdbcSplitLog(Database database, LedgerSql sql, Load load, int split) {
        this.database = database;
        this.sql = sql;
        this.entries = new LoadEntries(sql, load);
        this.load = load;
        this.split = split;
    }

    @Override
    public void store(Reject reject) {
        unstored.add(reject);
        unstoredBytes += reject.size();
        if (unstoredBytes >= HELD_BYTES) {
            storeRejects();
        }
    }

    @Override
    public void remember(byte[] part) {
        JdbcRowDigests.add(storeRejects(), sql, load, split, digestParts++, part);
    }

    @Override
    public void checkpoint(RowCounts counts, long checksum, Supplier<Committable> prepare) {
        byte[] committable = prepare.get().value().getBytes(UTF_8);
        Session open = storeRejects();
        entries.checkpoint(open, split, counts, checksum);
        open.execute(
                sql.of("update @splits set committable = ? where load_id = ? and split = ?"),
                committable,
                load.id(),
                split);
        commit(open);
    }

    @Override
    public void giveUp() {
        Session open = storeRejects();
        entries.barResume(open);
        commit(open);
    }

    /** Writes the buffered rejects, and returns the session in whose open transaction they are. */
    private Session storeRejects() {
        if (session == null) {
            session = database.session();
            session.begin();
        }
        entries.rejects(session, split, unstored, false);
        unstored.clear();
        unstoredBytes = 0;
        return session;
    }

    private void commit(Session open) {
        open.commit();
        session = null;
        open.close();
    }

    @Override
    public void close() {
        if (session != null) {
            session.discard();
            session = null;
        }
    }
}
