package dev.landfall.engine.alert;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.ledger.ContinuousRun;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Monitoring;
import dev.landfall.ledger.StreamRate;
import dev.landfall.ledger.TableMark;
import dev.landfall.ledger.TableStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tells whether the jobs that are meant to go on until they are stopped are at work: captures, follows, syncs of messages and sinks. */
final class ContinuousJobs {
    /** A little more than three heartbeats. */
    private static final Duration LONGEST_SILENCE =
            StreamRate.HEARTBEAT_INTERVAL.multipliedBy(3).plusSeconds(1);

    private static final String STOPPED = "stopped";

    /** @param words what completes "its job …" */
    private record Fault(String cause, String words) {}

    private final Monitoring ledger;
    private final Map<String, List<Long>> streamRuns;
    private final Map<TablePath, String> parkingStreams = new HashMap<>();
    private final Map<List<Long>, Optional<Fault>> faults = new HashMap<>();

    ContinuousJobs(Ledger ledger) {
        this.ledger = ledger.monitoring();
        this.streamRuns = this.ledger.streamRuns();
        ledger.backlogs().forEach(backlog -> parkingStreams.put(backlog.target(), backlog.stream()));
    }

    /** A stream answers for a table that it owns, and for one that it has parked rows for and is about to take over. */
    Optional<Health.Problem> problem(TableStatus table, Optional<TableMark> followed) {
        return stream(table)
                .map(stream -> ofStream(table.target(), stream))
                .orElseGet(() -> followed.flatMap(mark -> fault(List.of(mark.runId())))
                        .map(fault -> problem(table.target(), "the sync that follows it", fault)));
    }

    /** For a table that has had no load, and whose first rows are parked. */
    Optional<Health.Problem> ofParked(TablePath table) {
        return Optional.ofNullable(parkingStreams.get(table)).flatMap(stream -> ofStream(table, stream));
    }

    /** The problems of jobs that run, and have yet to send any rows. */
    List<Health.Problem> withoutTables(List<TableStatus> known) {
        Set<String> sink = new HashSet<>(parkingStreams.values());
        known.forEach(table -> stream(table).ifPresent(sink::add));
        List<Health.Problem> problems = new ArrayList<>();

        // A job that has ended with no table to its name leaves nothing out of date.
        streamRuns.forEach((stream, runs) -> fault(runs)
                .filter(fault -> !sink.contains(stream) && !fault.cause().equals(STOPPED))
                .ifPresent(fault -> problems.add(
                        new Health.Problem(null, fault.cause(), "The job \"" + stream + "\" " + fault.words()))));
        return problems;
    }

    private Optional<String> stream(TableStatus table) {
        return Optional.ofNullable(table.owner())
                .flatMap(Jobs::stream)
                .or(() -> Optional.ofNullable(parkingStreams.get(table.target())));
    }

    private Optional<Health.Problem> ofStream(TablePath table, String stream) {
        return fault(streamRuns.getOrDefault(stream, List.of()))
                .map(fault -> problem(table, "its job \"" + stream + "\"", fault));
    }

    private static Health.Problem problem(TablePath table, String job, Fault fault) {
        return Health.Problem.of(
                table,
                fault.cause(),
                "is not kept current: " + job + " " + fault.words()
                        + (fault.cause().equals(STOPPED)
                                ? " Start the job again, or run 'landfall retire --table " + table + "'."
                                : ""));
    }

    /** The instances of a sink take over each other's partitions, so one that is at work will do. */
    private Optional<Fault> fault(List<Long> runIds) {
        return faults.computeIfAbsent(runIds, ids -> {
            List<Optional<Fault>> each = ids.stream()
                    .sorted(Comparator.reverseOrder())
                    .flatMap(id -> ledger.run(id).stream())
                    .map(ContinuousJobs::fault)
                    .toList();
            return each.isEmpty()
                    ? Optional.of(new Fault(STOPPED, "is not running."))
                    : each.contains(Optional.<Fault>empty()) ? Optional.empty() : each.get(0);
        });
    }

    private static Optional<Fault> fault(ContinuousRun run) {
        Duration silence = run.silence();
        boolean silent = silence != null && silence.compareTo(LONGEST_SILENCE) > 0;
        String which = "(run " + run.id() + ", " + run.process() + ")";
        String problem = run.problem() == null ? "" : run.problem().replaceFirst("\\.?$", ".");
        // A run that follows lets go of its lock while it waits for its source.
        if (!problem.isEmpty() && !silent && run.state() != ContinuousRun.State.ENDED) {
            return Optional.of(new Fault("trouble", "is in trouble, and keeps trying. " + problem));
        }
        String last = problem.isEmpty() ? "" : " Its last error: " + problem;
        return Optional.ofNullable(
                switch (run.state()) {
                    case ENDED -> new Fault(STOPPED, "has stopped " + which + "." + last);
                    case LOST ->
                        new Fault(
                                STOPPED,
                                "is not running: its process has died, or has lost its connection " + which + "."
                                        + last);
                    case LIVE ->
                        silent
                                ? new Fault(
                                        "stalled",
                                        "has given no sign of life for " + Health.spoken(requireNonNull(silence))
                                                + ": it waits for a lock in the target, is frozen, or is cut off "
                                                + which + "." + last)
                                : null;
                });
    }
}
