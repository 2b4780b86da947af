package dev.landfall.engine.sink;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.TableReport;
import dev.landfall.ledger.StreamRate;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Passes events on to a listener, and meanwhile counts each table's rows, so that the ledger can be given their rates.
 */
final class RateMeter implements SinkListener {
    private final SinkListener listener;
    private final Map<TablePath, Long> rows = new HashMap<>();
    private long heartbeatAt = System.nanoTime();

    RateMeter(SinkListener listener) {
        this.listener = listener;
    }

    @Override
    public void committed(TablePath target, RowCounts counts) {
        synchronized (this) {
            rows.merge(target, counts.read(), Long::sum);
        }
        listener.committed(target, counts);
    }

    @Override
    public void tried(TableReport load) {
        listener.tried(load);
    }

    @Override
    public void notice(String text) {
        listener.notice(text);
    }

    synchronized boolean isDue() {
        return System.nanoTime() - heartbeatAt >= StreamRate.HEARTBEAT_INTERVAL.toNanos();
    }

    /** Returns the rows per second of each table that has had rows since the last call. */
    synchronized Map<TablePath, Double> takeRates() {
        double seconds = (System.nanoTime() - heartbeatAt) / 1e9;
        Map<TablePath, Double> rates = new TreeMap<>();
        rows.forEach((table, count) -> rates.put(table, count / seconds));
        rows.clear();
        heartbeatAt = System.nanoTime();
        return rates;
    }
}
