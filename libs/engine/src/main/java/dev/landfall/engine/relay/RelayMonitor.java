package dev.landfall.engine.relay;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.follow.RepeatFilter;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.sink.SinkListener;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Receives the state of a relay's source and target, and passes it on to the user, the webhook and the metrics. */
final class RelayMonitor implements ChangeSource.Listener, SinkListener {
    private static final Duration BETWEEN_COUNTS = Duration.ofSeconds(5);

    /** A new collector that has had nothing to commit for this long is assumed to work. */
    private static final Duration COLLECTOR_RECOVERY = Duration.ofSeconds(10);

    /** A source that was refused, and has since run this long without writing a row, is assumed to have recovered. */
    private static final Duration SOURCE_RECOVERY = Duration.ofSeconds(3);

    private final Consumer<String> notices;
    private final Consumer<SyncReport> alarm;
    private final FollowMetrics metrics;
    private final long started = System.nanoTime();
    private final Instant startedAt = Instant.now();
    private final Map<TablePath, TableReport> totals = new TreeMap<>();
    private final Map<TablePath, RowCounts> unmetered = new HashMap<>();
    private final Map<TablePath, RowCounts> unreported = new TreeMap<>();
    private final RepeatFilter problems = new RepeatFilter();
    private long reportedAt = started - BETWEEN_COUNTS.toNanos();
    private boolean loadedSinceRetry;
    private long retriedAt;
    private @Nullable LandfallException collectorLoss;
    private volatile @Nullable Long backlog;
    private volatile @Nullable Long retained;
    private volatile @Nullable Instant caughtUp;
    private @Nullable LandfallException sourceProblem;
    private long refusalEndsAt = Long.MAX_VALUE;
    private @Nullable LandfallException targetProblem;

    RelayMonitor(Consumer<String> notices, Consumer<SyncReport> alarm, FollowMetrics metrics) {
        this.notices = notices;
        this.alarm = alarm;
        this.metrics = metrics;
    }

    @Override
    public void notice(String text) {
        notices.accept(text);
    }

    @Override
    public void caughtUp(Instant asOf) {
        caughtUp = asOf;
    }

    @Override
    public synchronized void problem(@Nullable String why) {
        if (why == null && isRefused()) {
            refusalEndsAt =
                    Math.min(refusalEndsAt, elapsed().plus(SOURCE_RECOVERY).toNanos());
        } else {
            sourceProblem = why == null ? null : LandfallException.retryable(why);
            refusalEndsAt = Long.MAX_VALUE;
        }
    }

    @Override
    public synchronized void refused(LandfallException why) {
        sourceProblem = why;
        refusalEndsAt = Long.MAX_VALUE;
    }

    /** Why nothing can be read from the source for now, or null. */
    synchronized @Nullable String sourceProblem() {
        forgetPastRefusal();
        return sourceProblem == null ? null : sourceProblem.getMessage();
    }

    private void forgetPastRefusal() {
        if (elapsed().toNanos() > refusalEndsAt) {
            sourceProblem = null;
            refusalEndsAt = Long.MAX_VALUE;
        }
    }

    private boolean isRefused() {
        forgetPastRefusal();
        return sourceProblem != null && sourceProblem.kind() == LandfallException.Kind.USAGE;
    }

    @Override
    public void backlog(long messages) {
        backlog = messages;
    }

    @Override
    public void retained(long bytes) {
        retained = bytes;
        metrics.retained(bytes);
    }

    @Nullable
    Long retained() {
        return retained;
    }

    @Nullable
    Long backlog() {
        return backlog;
    }

    @Nullable
    Instant caughtUp() {
        return caughtUp;
    }

    Duration lag() {
        Duration lag = Duration.between(requireNonNullElse(caughtUp, startedAt), Instant.now());
        return lag.isNegative() ? Duration.ZERO : lag;
    }

    synchronized void collectorLost(LandfallException why) {
        collectorLoss = requireNonNullElse(collectorLoss, requireNonNullElse(targetProblem, why));
        retriedAt = Long.MAX_VALUE;
    }

    synchronized void retrying() {
        loadedSinceRetry = false;
        retriedAt = System.nanoTime() - started;
    }

    synchronized void targetProblem(@Nullable LandfallException why) {
        // One outage fails in several ways, of which the first says most.
        if (why == null || targetProblem == null) {
            targetProblem = why == null ? null : requireNonNullElse(collectorLoss, why);
        }
    }

    @Override
    public synchronized void committed(TablePath target, RowCounts counts) {
        loadedSinceRetry = true;
        if (refusalEndsAt != Long.MAX_VALUE) {
            refusalEndsAt = 0;
        }
        collectorLoss = null;
        unmetered.merge(target, counts, RowCounts::plus);
        unreported.merge(target, counts, RowCounts::plus);
    }

    @Override
    public synchronized void tried(TableReport load) {
        totals.merge(
                load.target(),
                load,
                (earlier, later) -> (later.failure() == null ? later : earlier)
                        .with(
                                earlier.counts().plus(later.counts()),
                                Stream.concat(earlier.ddl().stream(), later.ddl().stream())
                                        .toList(),
                                later.failure())
                        .withFirstRejects(
                                earlier.firstRejects().isEmpty()
                                                || !later.firstRejects().isEmpty()
                                        ? later.firstRejects()
                                        : earlier.firstRejects()));
    }

    synchronized boolean hasLoadedSinceRetry() {
        return loadedSinceRetry;
    }

    /**
     * Reports what has been written lately, and reports each problem once, when it begins. Only one thread may call
     * this.
     */
    void reportProgress(@Nullable Long runId) {
        LandfallException outage = outage();
        SyncReport lately = lately(runId, outage);
        metrics.add(lately, requireNonNullElse(caughtUp, startedAt));
        Set<String> now =
                lately.failures().stream().map(LandfallException::getMessage).collect(Collectors.toSet());
        boolean recovered = now.isEmpty() && !problems.isEmpty();
        List<String> begun = problems.onlyNew(now);
        if (outage != null && begun.contains(outage.getMessage())) {
            notice(outage.getMessage() + " Trying again, without limit.");
        } else if (recovered) {
            notice("Rows flow again.");
        }
        if (!begun.isEmpty()) {
            alarm.accept(lately);
        }
    }

    private synchronized @Nullable LandfallException outage() {
        if (elapsed().minus(COLLECTOR_RECOVERY).toNanos() > retriedAt) {
            collectorLoss = null;
        }
        forgetPastRefusal();
        return Stream.of(targetProblem, collectorLoss, sourceProblem)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private synchronized SyncReport lately(@Nullable Long runId, @Nullable LandfallException outage) {
        if (!unreported.isEmpty() && System.nanoTime() - reportedAt >= BETWEEN_COUNTS.toNanos()) {
            unreported.forEach((table, counts) -> notice("%s: %s written, %s rejected."
                    .formatted(table, Plurals.counted(counts.written(), "row"), counts.rejected())));
            unreported.clear();
            reportedAt = System.nanoTime();
        }
        List<TableReport> tables = totals.values().stream()
                .map(table -> table.with(
                        requireNonNullElse(
                                table.failure() == null ? unmetered.remove(table.target()) : null, RowCounts.NONE),
                        List.of(),
                        table.failure()))
                .toList();
        return new SyncReport(runId, tables, outage, elapsed());
    }

    /** The totals of the run. A table that was only waiting out an outage when the run was stopped has not failed. */
    synchronized SyncReport report(@Nullable Long runId, @Nullable LandfallException failure) {
        List<TableReport> tables = totals.values().stream()
                .map(table -> table.failure() != null && table.failure().kind() == LandfallException.Kind.TRANSIENT
                        ? table.with(table.counts(), table.ddl(), null)
                        : table)
                .toList();
        boolean told = failure != null
                && tables.stream().anyMatch(table -> failure.getMessage().equals(table.error()));
        return new SyncReport(
                runId, tables, told ? null : failure == null && isRefused() ? sourceProblem : failure, elapsed());
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }
}
