package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the ledger entries of one load. Each method works in the caller's transaction, so that a target which holds
 * the ledger commits the entries together with the rows.
 */
public final class LoadEntries {
    static final String BAR_RESUME = "update @loads set resumable = false where id = ?";

    private final LedgerSql sql;
    private final Load load;

    LoadEntries(LedgerSql sql, Load load) {
        this.sql = sql;
        this.load = load;
    }

    public static LoadEntries of(LedgerDialect dialect, Load load) {
        return new LoadEntries(new LedgerSql(dialect), load);
    }

    public boolean isPublished(Session session) {
        return session.test(sql.of("select count(*) > 0 from @loads where id = ? and state = 'published'"), load.id());
    }

    /**
     * Fails unless the load's run still holds the table. No other run can take the table until the transaction ends.
     */
    public void fence(Session session) {
        new TableLocks(session, sql).check(load.runId(), load.target());
    }

    /**
     * Stores rejects.
     *
     * @param publishing whether the table's own constraints refused them, after they had been staged
     */
    public void rejects(Session session, int split, List<Reject> rejects, boolean publishing) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Reject reject : rejects) {
            byte[] row = reject.row().getBytes(UTF_8);
            sql.dialect().checkSize(session, "A rejected row of " + load.target(), row.length);
            rows.add(Arrays.asList(
                    load.id(),
                    split,
                    reject.position(),
                    reject.key().getBytes(UTF_8),
                    reject.column(),
                    LedgerSql.storable(reject.reason()),
                    row,
                    Digest.of(reject.key().isEmpty() ? reject.row() : reject.key()),
                    publishing,
                    publishing || reject.converted(),
                    Digest.of(reject.converted() + reject.row())));
        }
        session.executeBatch(
                sql.of(
                        "insert into @rejects (load_id, split, row_position, row_key, column_name, reason, row_json,"
                                + " row_digest, at_publish, converted, content_digest) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
                rows);
    }

    /** Removes the rejects of an attempt to publish that was cut short, since the next will find them again. */
    public void forgetPublishingRejects(Session session) {
        session.execute(sql.of("delete from @rejects where load_id = ? and at_publish"), load.id());
    }

    public void checkpoint(Session session, int split, RowCounts counts, long checksum) {
        fence(session);
        long updated = session.execute(
                sql.of("update @splits set finished_at = " + sql.dialect().now() + ", " + LedgerSql.setCounts(counts)
                        + ", checksum = ? where load_id = ? and split = ? and finished_at is null"),
                checksum,
                load.id(),
                split);
        if (updated != 1) {
            throw LandfallException.retryable("Split " + split + " of " + load.target() + " was written twice.");
        }
    }

    public void barResume(Session session) {
        fence(session);
        session.execute(sql.of(BAR_RESUME), load.id());
    }

    /**
     * Records that the load is published, with the entries that its purpose calls for and the statements that altered
     * the table.
     */
    public void published(Session session, TableModel model, List<String> ddl, RowCounts counts) {
        published(session, model, ddl, counts, load.runId());
    }

    /**
     * Like {@code published}, for a commit that the target has made already. It must be recorded whichever run reads
     * its partitions now.
     */
    void publishedAsIntended(Session session, TableModel model, List<String> ddl, RowCounts counts) {
        published(session, model, ddl, counts, OffsetEntries.ANY_READER);
    }

    /** Like {@link #fence}, and also for the partitions that the load's rows came from. */
    void fenceWithOffsets(Session session) {
        fence(session);
        if (load.purpose() instanceof Purpose.Sync sync && sync.offsets() != null) {
            new OffsetEntries(session, sql, sync.offsets().stream(), load.runId()).fence(sync.offsets());
        }
    }

    private void published(Session session, TableModel model, List<String> ddl, RowCounts counts, long reader) {
        end(session, "published", counts, null);
        new CommitEntries(session, sql, load.target()).record(load, model, ddl, reader);
        if (counts.rejected() > 0 && load.purpose() instanceof Purpose.Sync sync && sync.origin() != null) {
            // The table's model and job may have moved on by the time that these rejects are replayed.
            session.execute(
                    sql.of("update @loads set origin = ? where id = ?"),
                    LedgerSql.JSON.writeValueAsString(sync.origin()),
                    load.id());
        }
    }

    /** Logs a statement that has altered the table ahead of the publishing. */
    public void altered(Session session, String ddl) {
        fence(session);
        new CommitEntries(session, sql, load.target()).log(load.runId(), "applied", ddl);
    }

    void end(Session session, String state, RowCounts counts, @Nullable String message) {
        fence(session);
        session.execute(
                sql.of("update @loads set state = ?, message = ?, ended_at = "
                        + sql.dialect().now() + ", " + LedgerSql.setCounts(counts)
                        + " where id = ? and state = 'staging'"),
                state,
                message == null ? null : LedgerSql.storable(message),
                load.id());
        session.execute(sql.of("delete from @splits where load_id = ?"), load.id());
    }

    /** Makes obsolete the rejects that earlier loads had from these files. */
    public void retireRejectsOf(Session session, List<String> files) {
        if (!files.isEmpty()) {
            new RejectSettlement(session, sql, load).superseded(Set.copyOf(files));
        }
    }
}
