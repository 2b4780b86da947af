package dev.landfall.engine.report;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.row.RowCounts;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What became of a run.
 *
 * @param runId null if it never reached the ledger
 * @param failure what went wrong that is no one table's fault
 * @param sourceGone the tables that it would have synced, had its source still had them
 */
public record SyncReport(
        @Nullable Long runId,
        List<TableReport> tables,
        @Nullable LandfallException failure,
        Duration elapsed,
        List<GoneTable> sourceGone) {
    public SyncReport(
            @Nullable Long runId, List<TableReport> tables, @Nullable LandfallException failure, Duration elapsed) {
        this(runId, tables, failure, elapsed, List.of());
    }

    public static SyncReport failed(LandfallException failure) {
        return new SyncReport(null, List.of(), failure, Duration.ZERO);
    }

    public static SyncReport of(List<TablePreview> previews) {
        return new SyncReport(null, previews.stream().map(TablePreview::report).toList(), null, Duration.ZERO);
    }

    /** Where tables failed in different ways, the lowest of their codes. Being cut off is part of being taken over. */
    public int exitCode() {
        List<LandfallException> failures = failures();
        boolean displaced = failures.stream().anyMatch(error -> error.kind() == LandfallException.Kind.ALREADY_RUNNING);
        return failures.stream()
                .filter(error -> !displaced || error.kind() != LandfallException.Kind.TRANSIENT)
                .mapToInt(error -> error.kind().exitCode())
                .min()
                .orElse(0);
    }

    public List<LandfallException> failures() {
        return Stream.concat(
                        Stream.ofNullable(failure),
                        tables.stream().flatMap(table -> Stream.ofNullable(table.failure())))
                .toList();
    }

    public String status() {
        return status(exitCode());
    }

    static String status(int exitCode) {
        return switch (exitCode) {
            case 0 -> "done";
            case 2 -> "refused";
            case 3 -> "reject-limit";
            case 4 -> "already-running";
            default -> "failed";
        };
    }

    public List<TableReport> failedTables() {
        return tables.stream().filter(table -> table.failure() != null).toList();
    }

    public RowCounts total() {
        return tables.stream().map(TableReport::counts).reduce(RowCounts.NONE, RowCounts::plus);
    }

    /** The outcome in a sentence or two. */
    public String headline() {
        if (failure != null && tables.isEmpty()) {
            return failure.getMessage();
        }
        int failed = failedTables().size();
        long idle = tables.stream()
                .filter(table -> table.failure() == null
                        && table.mode().isEmpty()
                        && table.counts().read() == 0)
                .count();
        RowCounts total = total();
        return String.format(
                Locale.ROOT,
                "%s published%s%s: %s written, %,d rejected, in %.1f s.",
                Plurals.counted(tables.size() - failed - idle, "table"),
                failed == 0 ? "" : ", " + failed + " not",
                idle == 0 ? "" : ", " + idle + " with nothing new",
                Plurals.counted(total.written(), "row"),
                total.rejected(),
                elapsed.toMillis() / 1000.0);
    }
}
