package dev.landfall.engine.alert;

import static java.util.stream.Collectors.toMap;

import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.plan.DroppedColumns;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.report.BrokenViews;
import dev.landfall.engine.report.GoneTable;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.KnownRows;
import dev.landfall.ledger.Monitoring;
import dev.landfall.ledger.RejectQuery;
import dev.landfall.ledger.TableMark;
import dev.landfall.ledger.TableStatus;
import dev.landfall.messages.Heartbeat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code status} finds wrong with a target's tables. */
public final class Health {
    /** Changes pass through the ledger in a moment, unless something is in their way. */
    private static final Duration LONGEST_PARKED = Duration.ofSeconds(10);

    private static final Duration LONGEST_UNHEARD = Heartbeat.PERIOD.multipliedBy(3);
    private static final String NEVER_LOADED =
            " It has never been loaded; if it is not wanted, 'landfall prune --rejects' forgets it once that run is old enough.";

    /**
     * One thing that is wrong.
     *
     * @param target null if it is no one table's
     * @param cause in a word, for programs
     */
    public record Problem(@Nullable TablePath target, String cause, String message) {
        static Problem of(TablePath table, String cause, String words) {
            return new Problem(table, cause, table + " " + words);
        }
    }

    /**
     * What the check puts up with.
     *
     * @param maxAge null if no table is stale
     * @param maxRejects how many rows of a table may be missing as rejects that their job had no limit on
     */
    public record Limits(@Nullable Duration maxAge, long maxRejects) {}

    public static final Problem NOTHING_SYNCED =
            new Problem(null, "empty", "Nothing has been synced into this target yet.");

    private final ManagedTarget target;
    private final Monitoring ledger;
    private final Limits limits;
    private final ContinuousJobs jobs;
    private final Map<TablePath, List<TableMark>> marks;
    private final Map<TablePath, Duration> changesParkedFor;
    private final Map<TablePath, Duration> anythingParkedFor;
    private final Map<TablePath, Long> unlimitedRejects;
    private @Nullable Map<TablePath, TableStatus> lastEnded;
    private @Nullable List<String> viewsThatFail;

    public Health(ManagedTarget target, Limits limits) {
        this.target = target;
        this.ledger = target.ledger().monitoring();
        this.limits = limits;
        this.jobs = new ContinuousJobs(target.ledger());
        this.marks = ledger.marks().stream().collect(Collectors.groupingBy(TableMark::target));
        this.changesParkedFor = ledger.parkedFor(false);
        this.anythingParkedFor = ledger.parkedFor(true);
        this.unlimitedRejects = ledger.unlimitedRejects();
    }

    /** Whether the user has said that the table need not be current. */
    public boolean isRetired(TableStatus table) {
        return mark(table, TableMark.Kind.RETIRED)
                .or(() -> mark(table, TableMark.Kind.LEFT_OUT))
                .isPresent();
    }

    public List<RejectSummary> firstRejects(TableStatus table) {
        List<Reject> first = new ArrayList<>();
        if (table.openRejects() > 0) {
            target.ledger()
                    .rejects(
                            new RejectQuery(List.of(table.target()), false, RejectSummary.SHOWN),
                            stored -> first.add(stored.reject()));
        }
        return RejectSummary.of(first);
    }

    /** The problems of jobs that have yet to land a table, or of tables that a job has yet to land. */
    public List<Problem> beyond(List<TableStatus> known) {
        List<Problem> problems = new ArrayList<>(jobs.withoutTables(known));
        Set<TablePath> awaited = new TreeSet<>(anythingParkedFor.keySet());
        known.forEach(table -> awaited.remove(table.target()));
        awaited.forEach(table ->
                jobs.ofParked(table).or(() -> parked(table, anythingParkedFor)).ifPresent(problems::add));
        return problems;
    }

    /** The problems that the ledger shows. */
    public List<Problem> inLedger(TableStatus table) {
        if (isRetired(table)) {
            return List.of();
        }
        Optional<TableMark> gone = mark(table, TableMark.Kind.SOURCE_GONE);
        Optional<Problem> feeding = gone.map(mark ->
                        Problem.of(table.target(), "source-gone", GoneTable.words(table.target(), mark.detail())))
                .or(() -> jobs.problem(table, mark(table, TableMark.Kind.FOLLOWED)));
        Optional<Problem> loading = ofLoad(table);
        return Stream.of(
                        loading,
                        feeding,
                        loading.isEmpty() ? parked(table) : Optional.<Problem>empty(),
                        loading.isEmpty() && feeding.isEmpty() ? unheard(table) : Optional.<Problem>empty(),
                        rejects(table),
                        brokenViews(table),
                        stale(table))
                .flatMap(Optional::stream)
                .toList();
    }

    /** The problem that only a look at the table itself shows. */
    public Optional<Problem> inTable(TableStatus table) {
        TablePath path = table.target();
        if (isRetired(table) || table.syncedAt() == null) {
            return Optional.empty();
        }

        if (!target.exists(path)) {
            // An exported file is often there only until its reader collects it.
            return target.isWrittenWhole(path)
                    ? Optional.empty()
                    : Optional.of(Problem.of(
                            path,
                            "missing",
                            "is no longer in the target. Sync it again, or run 'landfall retire --table " + path
                                    + "'."));
        }
        KnownRows known = ledger.knownRows(path);
        OptionalLong rows = target.countRows(path, 1);
        // The second look at the ledger rules out a load that has emptied the table since the first.
        boolean emptied = known.emptied()
                || (known.atLeast() > 0
                        && rows.orElse(1) == 0
                        && ledger.knownRows(path).atLeast() > 0);
        return emptied
                ? Optional.of(Problem.of(path, "emptied", "has been emptied, and not by its job. " + refilling(table)))
                : droppedColumns(table, rows.isPresent());
    }

    /** @param readable false for a table that is locked or denied to this login, whose description could wait or fail */
    private Optional<Problem> droppedColumns(TableStatus table, boolean readable) {
        Set<String> columns = new TreeSet<>(readable ? DroppedColumns.of(target, table.target()) : List.of());
        mark(table, TableMark.Kind.COLUMNS_DROPPED)
                .filter(mark -> table.owner() != null && Jobs.isStream(table.owner()))
                .ifPresent(mark -> mark.detail().lines().forEach(columns::add));
        return columns.isEmpty()
                ? Optional.empty()
                : Optional.of(Problem.of(
                        table.target(),
                        "column-dropped",
                        "has lost the values of its %s %s, which someone dropped or renamed in the target. %s"
                                .formatted(
                                        columns.size() == 1 ? "column" : "columns",
                                        String.join(", ", columns),
                                        refilling(table))));
    }

    private static String refilling(TableStatus table) {
        Job owner = table.owner();
        if (owner == null || !Jobs.isStream(owner)) {
            return "Sync it again.";
        }
        return Jobs.isCapture(owner)
                ? "A capture that runs from the command line copies it again by itself. In a stream, start the source once with "
                        + CaptureOptions.RECOPY + "."
                : "If its source still has the rows, have them sent again with " + CursorOptions.START_FROM
                        + ", and start the job once with " + SyncOptions.TAKE_OVER + ".";
    }

    /** A table that is being tried again is no better off until that load lands. */
    private Optional<Problem> ofLoad(TableStatus latest) {
        TableStatus table = latest.state() == TableStatus.State.RUNNING
                ? lastEnded().getOrDefault(latest.target(), latest)
                : latest;
        return Optional.ofNullable(
                switch (table.state()) {
                    case FAILED ->
                        Problem.of(
                                table.target(),
                                "failed",
                                "failed in run " + table.runId() + ": " + table.message()
                                        + (table.syncedAt() == null ? NEVER_LOADED : ""));
                    case HELD -> Problem.of(table.target(), "held", "is held: " + table.message());
                    case INTERRUPTED ->
                        Problem.of(
                                table.target(),
                                "interrupted",
                                "was interrupted in run " + table.runId() + ". Run its sync again.");
                    case PUBLISHED, RUNNING -> null;
                });
    }

    private Map<TablePath, TableStatus> lastEnded() {
        if (lastEnded == null) {
            lastEnded = ledger.lastEnded().stream().collect(toMap(TableStatus::target, table -> table));
        }
        return lastEnded;
    }

    /** A table that its stream always sends whole is as current as it gets while the next reading is on its way. */
    private Optional<Problem> parked(TableStatus table) {
        Job owner = table.owner();
        return parked(
                table.target(),
                owner != null && Jobs.isStream(owner) && !Jobs.isCapture(owner) ? changesParkedFor : anythingParkedFor);
    }

    private static Optional<Problem> parked(TablePath table, Map<TablePath, Duration> parkedFor) {
        return Optional.ofNullable(parkedFor.get(table))
                .filter(time -> time.compareTo(LONGEST_PARKED) > 0)
                .map(
                        time -> Problem.of(
                                table,
                                "parked",
                                "is behind: its rows have been parked for " + spoken(time)
                                        + ", waiting for a lock or for a copy of the table to end. See 'landfall parked list'."));
    }

    private Optional<Problem> unheard(TableStatus table) {
        return mark(table, TableMark.Kind.HEARD)
                .filter(mark ->
                        table.owner() != null && Jobs.stream(table.owner()).equals(Optional.of(mark.detail())))
                .map(mark -> Collections.min(List.of(mark.age(), table.age())))
                .filter(time -> time.compareTo(LONGEST_UNHEARD) > 0)
                .map(time -> Problem.of(
                        table.target(),
                        "silent",
                        "has had no rows and no heartbeat from its stream's source for " + spoken(time)
                                + ". The source app is not running, or cannot read the table; its log says which."));
    }

    private Optional<Problem> rejects(TableStatus table) {
        long unlimited = unlimitedRejects.getOrDefault(table.target(), 0L);
        if (table.onlyRejects()) {
            return Optional.of(Problem.of(
                    table.target(),
                    "only-rejects",
                    "only rejects: its latest load wrote nothing, and it has "
                            + Plurals.counted(table.openRejects(), "open reject") + "."
                            + RejectSummary.sentences(firstRejects(table)) + " See 'landfall rejects list'."));
        } else if (unlimited > limits.maxRejects()) {
            return Optional.of(Problem.of(
                    table.target(),
                    "rejects",
                    "is incomplete: " + RejectSummary.missing(unlimited) + " that no " + RunOptions.MAX_REJECTS
                            + " allowed." + RejectSummary.sentences(firstRejects(table))
                            + " See 'landfall rejects list'."));
        }
        return Optional.empty();
    }

    private Optional<Problem> brokenViews(TableStatus table) {
        return mark(table, TableMark.Kind.BROKE_VIEWS)
                .map(mark ->
                        mark.detail().lines().filter(viewsThatFail()::contains).toList())
                .filter(views -> !views.isEmpty())
                .map(views -> Problem.of(table.target(), "broken-view", BrokenViews.words(views)));
    }

    private List<String> viewsThatFail() {
        if (viewsThatFail == null) {
            viewsThatFail = target.brokenViews();
        }
        return viewsThatFail;
    }

    private Optional<Problem> stale(TableStatus table) {
        return Optional.ofNullable(limits.maxAge())
                .filter(age -> table.age().compareTo(age) > 0)
                .map(age -> Problem.of(
                        table.target(),
                        "stale",
                        "is stale: " + (table.syncedAt() == null ? "never synced, and last tried " : "last synced ")
                                + spoken(table.age()) + " ago."));
    }

    private Optional<TableMark> mark(TableStatus table, TableMark.Kind kind) {
        return marks.getOrDefault(table.target(), List.of()).stream()
                .filter(mark -> mark.kind() == kind)
                .findFirst();
    }

    static String spoken(Duration age) {
        if (age.toDays() >= 3) {
            return age.toDays() + " days";
        }
        return age.toHours() > 0
                ? age.toHours() + " h " + age.toMinutesPart() + " min"
                : age.toMinutes() + " min " + age.toSecondsPart() + " s";
    }
}
