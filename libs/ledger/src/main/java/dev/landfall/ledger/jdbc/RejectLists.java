package dev.landfall.ledger.jdbc;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Stores the rejects that belong to no table's load, such as unreadable messages. Each group is recorded as a load of
 * the pseudo-table under which it is listed.
 */
record RejectLists(Session session, LedgerSql sql, long runId) {
    /** The caller must hold the ledger's lock. */
    void register(TablePath list) {
        if (!session.test(
                sql.of("select exists (select 1 from @tables where " + LedgerSql.TARGET_IS + ")"),
                list.schema(),
                list.name())) {
            session.execute(
                    sql.of("insert into @tables (epoch, target_schema, target_table) values (0, ?, ?)"),
                    list.schema(),
                    list.name());
        }
    }

    /** Returns the number of rejects stored. */
    long store(TablePath list, Stream<List<Reject>> batches) {
        Job job = new Job(new SourceName("streams", new TablePath("", list.name())), Map.of(), Map.of());
        long id = sql.dialect()
                .insert(
                        session,
                        sql.of(
                                "insert into @loads (target_schema, target_table, run_id, source, job, purpose, state, fingerprint, resumable, estimated_rows)"
                                        + " values (?, ?, ?, ?, ?, 'sync', 'published', '', false, 0)"),
                        list.schema(),
                        list.name(),
                        runId,
                        job.source().toString(),
                        job.fingerprint());
        Load load = new Load(id, "", runId, list, 1, new Purpose.Sync(job, job, false, null, null));
        long count = 0;
        for (Iterator<List<Reject>> each = batches.iterator(); each.hasNext(); ) {
            List<Reject> rejects = each.next();
            new LoadEntries(sql, load).rejects(session, 0, rejects, false);
            count += rejects.size();
        }
        session.execute(sql.of("update @loads set rows_read = ?, rows_rejected = ? where id = ?"), count, count, id);
        new StreamTotals(session, sql).fold(load, false);
        return count;
    }
}
