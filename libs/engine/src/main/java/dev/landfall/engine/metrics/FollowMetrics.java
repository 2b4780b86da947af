package dev.landfall.engine.metrics;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableReport;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Adds up a run's polls, table by table, as Prometheus's metrics. Thread-safe. */
public final class FollowMetrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Instant started = Instant.now();

    /** For each table, when the last poll that landed it began, or else the run. */
    private final Map<TablePath, Instant> current = new ConcurrentHashMap<>();

    private volatile boolean healthy = true;
    private final AtomicLong retainedBytes = new AtomicLong(-1);

    /** Takes in a poll that has just ended. */
    public synchronized void add(SyncReport poll, Instant begun) {
        healthy = poll.failures().isEmpty();
        for (TableReport report : poll.tables()) {
            TablePath table = report.target();
            if (current.putIfAbsent(table, started) == null) {
                registerLag(table);
            }
            if (report.failure() == null) {
                current.put(table, begun);
            }
            RowCounts landed = report.failure() == null ? report.counts() : RowCounts.NONE;
            counter("landfall.rows.written", "Rows written.", table).increment((double) landed.written());
            counter("landfall.rows.rejected", "Rows rejected.", table).increment((double) landed.rejected());
        }
    }

    private void registerLag(TablePath table) {
        Gauge.builder(
                        "landfall.lag.seconds",
                        () -> Duration.between(current.getOrDefault(table, started), Instant.now())
                                        .toMillis()
                                / 1000.0)
                .description("Time since the start of the last poll that landed.")
                .tag("table", table.toString())
                .register(registry);
    }

    /** Takes how many bytes of its log the source keeps for this job. */
    public void retained(long bytes) {
        if (retainedBytes.getAndSet(bytes) < 0) {
            Gauge.builder("landfall.retained.bytes", retainedBytes::get)
                    .description("WAL that the source keeps for this job.")
                    .register(registry);
        }
    }

    /** Whether every table landed in the last poll. */
    boolean isHealthy() {
        return healthy;
    }

    /** The metrics in Prometheus's text format. They never show a part of a poll. */
    synchronized String text() {
        return registry.scrape();
    }

    private Counter counter(String name, String description, TablePath table) {
        return Counter.builder(name)
                .description(description)
                .tag("table", table.toString())
                .register(registry);
    }
}
