package dev.landfall.ledger.jdbc;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Load;
import java.util.Map;

/** Keeps one load for a stream's table, with the counts of all its batches, rather than one for each batch. */
record StreamTotals(Session session, LedgerSql sql) {
    /**
     * Folds the job's earlier loads into one that has just been published. A load with rejects stays, because they
     * refer to it.
     */
    void fold(Load load, boolean replaced) {
        Map<Long, RowCounts> loads = session.map(
                sql.of("select id, " + LedgerSql.COUNTS
                        + " from @loads where purpose = 'sync' and state <> 'staging' and job = ? and "
                        + LedgerSql.TARGET_IS),
                row -> row.getLong("id"),
                LedgerSql::counts,
                load.purpose().job().fingerprint(),
                load.target().schema(),
                load.target().name());
        if (!replaced) {
            RowCounts total = loads.values().stream().reduce(RowCounts.NONE, RowCounts::plus);
            session.execute(sql.of("update @loads set " + LedgerSql.setCounts(total) + " where id = ?"), load.id());
        }
        loads.remove(load.id());
        for (long earlier : loads.keySet()) {
            boolean rejects = session.test(sql.of("select exists (select 1 from @rejects where load_id = ?)"), earlier);
            session.execute(
                    sql.of((rejects ? "update @loads set purpose = 'batch'" : "delete from @loads") + " where id = ?"),
                    earlier);
        }
    }
}
