package dev.landfall.engine.metrics;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The sum of a run's polls, table by table. Thread-safe. */
public final class FollowMetrics {
    /** @param current when the last poll that landed the table began, or else the run */
    private record Table(RowCounts counts, Instant current) {}

    private final Instant started = Instant.now();
    private final Map<TablePath, Table> tables = new TreeMap<>();
    private boolean healthy = true;
    private String retained = "";

    /** Takes in a poll that has just ended. */
    public synchronized void add(SyncReport poll, Instant begun) {
        healthy = poll.failures().isEmpty();
        for (TableReport report : poll.tables()) {
            Table before = tables.getOrDefault(report.target(), new Table(RowCounts.NONE, started));
            tables.put(
                    report.target(),
                    report.failure() == null ? new Table(before.counts().plus(report.counts()), begun) : before);
        }
    }

    /** Takes how many bytes of its log the source keeps for this job. */
    public synchronized void retained(long bytes) {
        retained = "# HELP %1$s WAL that the source keeps for this job.\n# TYPE %1$s gauge\n%1$s %2$s\n"
                .formatted("landfall_retained_bytes", bytes);
    }

    /** Whether every table landed in the last poll. */
    synchronized boolean isHealthy() {
        return healthy;
    }

    /** In Prometheus's text format. */
    synchronized String text() {
        Instant now = Instant.now();
        return family(
                        "landfall_rows_written_total",
                        "counter",
                        "Rows written.",
                        table -> table.counts().written())
                + family(
                        "landfall_rows_rejected_total",
                        "counter",
                        "Rows rejected.",
                        table -> table.counts().rejected())
                + family(
                        "landfall_lag_seconds",
                        "gauge",
                        "Time since the start of the last poll that landed.",
                        table -> Duration.between(table.current(), now).toMillis() / 1000.0)
                + retained;
    }

    private String family(String name, String type, String help, Function<Table, Number> value) {
        StringBuilder text = new StringBuilder("# HELP %1$s %2$s\n# TYPE %1$s %3$s\n".formatted(name, help, type));
        tables.forEach((path, table) -> text.append("%s{table=\"%s\"} %s\n"
                .formatted(
                        name,
                        path.toString()
                                .replace("\\", "\\\\")
                                .replace("\"", "\\\"")
                                .replace("\n", "\\n"),
                        value.apply(table))));
        return text.toString();
    }
}
