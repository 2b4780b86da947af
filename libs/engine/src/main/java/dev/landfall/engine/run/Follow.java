package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.follow.PollLoop;
import dev.landfall.engine.follow.RepeatFilter;
import dev.landfall.engine.report.GoneTable;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableReport;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code sync --follow} for a source that is polled: each poll is an ordinary run of the sync. A lost connection
 * is tried again without limit, and a table that fails does not stop the others.
 */
public final class Follow {
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final SyncRun run;
    private final PollLoop loop;
    private final Consumer<String> notices;
    private final Consumer<SyncReport> alarm;

    private final Map<TablePath, TableReport> totals = new TreeMap<>();
    private final RepeatFilter problems = new RepeatFilter();
    private final RepeatFilter goneTables = new RepeatFilter();
    private @Nullable SyncReport lastPoll;
    private boolean fatal;

    /** @param alarm is given the report of each poll in which a new failure appears */
    public Follow(SyncRun run, Options options, Consumer<String> notices, Consumer<SyncReport> alarm) {
        this.alarm = alarm;
        this.run = run;
        this.loop = new PollLoop(options);
        this.notices = notices;
    }

    /** Lets the poll that is under way finish, or breaks it off if that takes long. Any thread may call this. */
    public void stop() {
        loop.stop();
        CompletableFuture.delayedExecutor(GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> run.stop("The run was stopped."));
    }

    /**
     * Follows, and returns the sum of all polls.
     *
     * @param poll takes the run once through planning, copying and publishing
     */
    public SyncReport run(Consumer<SyncRun> poll) throws InterruptedException {
        try (FollowHeartbeat heartbeat = run.startHeartbeat()) {
            loop.run(() -> pollOnce(poll, heartbeat));
            if (!fatal && run.stopDelaying()) {
                pollOnce(poll, heartbeat);
            }
        }
        SyncReport last = requireNonNull(lastPoll);
        LandfallException failure = last.failure();
        if (!fatal && (failure == null || failure.kind() == LandfallException.Kind.TRANSIENT)) {
            failure = loop.isStopping() ? null : run.stopReason();
        }
        return new SyncReport(last.runId(), List.copyOf(totals.values()), failure, last.elapsed(), last.sourceGone());
    }

    private PollLoop.Outcome pollOnce(Consumer<SyncRun> poll, FollowHeartbeat heartbeat) {
        if (lastPoll != null) {
            if (run.isStopped()) {
                return PollLoop.Outcome.LAST;
            }
            run.nextPoll(isOutage(lastPoll));
        }
        poll.accept(run);
        boolean first = run.isFirstPoll() && !run.wasDisconnectedBeforePlanning();
        SyncReport report = run.report();
        lastPoll = report;
        fatal = isFatal(report, first);
        heartbeat.setProblem(unrecordedFailure(report));
        report.tables().forEach(table -> totals.merge(table.target(), counted(table, fatal), Follow::sum));
        if (fatal) {
            return PollLoop.Outcome.LAST;
        }
        tell(report, first);
        return isOutage(report) ? PollLoop.Outcome.OUTAGE : PollLoop.Outcome.POLLED;
    }

    private static boolean isOutage(SyncReport poll) {
        return kinds(poll).contains(LandfallException.Kind.TRANSIENT);
    }

    /**
     * Returns a failure that the ledger has under no table, because it kept the poll from its tables or because it will
     * be retried.
     */
    private @Nullable String unrecordedFailure(SyncReport poll) {
        return poll.failures().stream()
                .filter(failure ->
                        !run.isStopped() && (!run.isPlanned() || failure.kind() == LandfallException.Kind.TRANSIENT))
                .map(LandfallException::getMessage)
                .findFirst()
                .orElse(null);
    }

    /**
     * Whether polling on is of no use. A first poll in which nothing at all works is taken for a mistake in the
     * command.
     */
    private boolean isFatal(SyncReport poll, boolean first) {
        List<LandfallException.Kind> failures = kinds(poll);
        boolean nothingWorks = poll.failure() != null
                || (!failures.isEmpty()
                        && failures.size() == poll.tables().size()
                        && failures.stream().allMatch(Follow::needsAnotherCommand));
        return (first && nothingWorks)
                || failures.contains(LandfallException.Kind.REJECT_LIMIT)
                || failures.contains(LandfallException.Kind.ALREADY_RUNNING)
                || (run.isStopped() && !loop.isStopping());
    }

    private static List<LandfallException.Kind> kinds(SyncReport poll) {
        return poll.failures().stream().map(LandfallException::kind).toList();
    }

    private static boolean needsAnotherCommand(LandfallException.Kind kind) {
        return kind == LandfallException.Kind.USAGE || kind == LandfallException.Kind.FAILED;
    }

    /**
     * Returns what a table's poll adds to the totals. A failed poll adds no rows, and an outage is not kept as a
     * failure.
     */
    private static TableReport counted(TableReport poll, boolean fatal) {
        LandfallException failure = poll.failure();
        if (failure == null || fatal) {
            return poll;
        }
        return poll.with(
                RowCounts.NONE, poll.ddl(), failure.kind() == LandfallException.Kind.TRANSIENT ? null : failure);
    }

    private static TableReport sum(TableReport earlier, TableReport later) {
        return later.with(
                        earlier.counts().plus(later.counts()),
                        Stream.concat(earlier.ddl().stream(), later.ddl().stream())
                                .toList(),
                        later.failure())
                .withFirstRejects(
                        earlier.firstRejects().isEmpty() || later.failure() != null
                                ? later.firstRejects()
                                : earlier.firstRejects());
    }

    /** Reports what a poll has loaded, and reports each failure once, when it begins. */
    private void tell(SyncReport report, boolean first) {
        goneTables
                .onlyNew(report.sourceGone().stream().map(GoneTable::message).toList())
                .forEach(notices);
        Set<String> now = new LinkedHashSet<>();
        if (report.failure() != null) {
            now.add(report.failure().getMessage());
        }
        for (TableReport table : report.tables()) {
            RowCounts counts = table.counts();
            if (table.failure() != null) {
                now.add(table.target() + ": " + table.error());
            } else if (first || counts.read() > 0) {
                notices.accept("%s: %s written, %s rejected.%s"
                        .formatted(
                                table.target(),
                                Plurals.counted(counts.written(), "row"),
                                counts.rejected(),
                                RejectSummary.sentences(table.firstRejects())));
                (first ? table.notes() : table.ddlAsNotes())
                        .forEach(line -> notices.accept(table.target() + ": " + line.replaceAll("\\s*\n\\s*", " ")));
            }
        }
        boolean recovered = now.isEmpty() && !problems.isEmpty();
        List<String> begun = problems.onlyNew(now);
        begun.forEach(notices);
        if (!begun.isEmpty() && !run.isStopped()) {
            alarm.accept(report);
        } else if (recovered) {
            notices.accept("Every table is flowing again.");
        }
    }
}
