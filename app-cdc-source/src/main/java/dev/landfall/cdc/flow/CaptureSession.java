package dev.landfall.cdc.flow;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SplitHints;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection's worth of capture. This thread alone sends and commits, so each checkpoint fits what was sent. */
final class CaptureSession<S extends LogSchema> implements AutoCloseable {
    private static final long MOST_BYTES = 20L << 20;
    private static final Duration IDLE_WAIT = Duration.ofMillis(10);
    private static final long LINGER = Duration.ofMillis(50).toNanos();
    private static final long LONGEST_BATCH = Duration.ofSeconds(1).toNanos();
    private static final long HEARTBEAT = Duration.ofSeconds(5).toNanos();
    private static final long BETWEEN_SURVEYS = Duration.ofSeconds(1).toNanos();

    /** A survey of a large catalog takes at most one part in so many of the time. */
    private static final int SURVEY_SHARE = 20;

    private record Survey(Instant at, Runnable findings, BooleanSupplier reached) {}

    private final Options options;
    private final SourceLog<S> log;
    private final ChangeSender sender;
    private final ChangeSource.Listener listener;
    private final RepeatedFailure failures;
    private final Tables<S> tables;
    private final CopyScheduler<S> copies;
    private final Map<CaptureSelection, CaptureSelection> lastChoice = new HashMap<>();
    private Checkpoint last;
    private long committedVersion;
    private long committedAt = System.nanoTime();
    private long emptyAt = committedAt;
    private long surveyDue = committedAt;
    private long measuredAt = committedAt - HEARTBEAT;
    private @Nullable Survey survey;
    private @Nullable Instant caughtUp;
    private boolean reading;
    private boolean stillTroubled;

    CaptureSession(
            Options options,
            MaskGuard maskGuard,
            SourceLog<S> log,
            ChangeSender sender,
            ChangeSource.Listener listener,
            RepeatedFailure failures,
            Checkpoint last) {
        this.options = options;
        this.log = log;
        this.sender = sender;
        this.listener = listener;
        this.failures = failures;
        this.last = last;
        History history = new History(sender, options.isOn(CaptureOptions.HISTORY), last.lastChange());
        this.tables =
                new Tables<>(options, maskGuard, log, sender, history, listener::notice, last.states(log.shapeType()));
        this.copies = new CopyScheduler<>(
                tables,
                sender,
                new SplitHints(
                        SyncOptions.channels(options),
                        options.get(SyncOptions.SPLITS).orElse(null),
                        null));
    }

    /** Opens the log, and commits what the options ask of this start. */
    void start(List<String> recopy) {
        CaptureSelection choice = choose();
        Set<TablePath> again = choice.named(log.source().name(), recopy);
        // A pattern may match a table that the user has never seen.
        List<String> plain =
                recopy.stream().filter(name -> !Glob.hasWildcard(name)).toList();
        Set<TablePath> vouched = choice.named(log.source().name(), plain);
        awaitOpening();
        log.open(last.position(), tables);
        for (CapturedTable<S> table : tables.all()) {
            if (vouched.contains(table.path())) {
                table.stand(TableState.Standing.VOUCHED);
            }
            if (again.contains(table.path())) {
                table.recopy();
            } else if (last.adopting()) {
                S found = log.adopt(table.path());
                if (tables.admit(table, found)) {
                    table.adopt(found);
                }
            } else {
                table.tellDoubt();
            }
        }
        commit();
    }

    /** Has {@code status} say what the first copies wait for. */
    private void awaitOpening() {
        for (Optional<String> why = log.obstacle(last.position());
                why.isPresent();
                why = log.obstacle(last.position())) {
            for (CapturedTable<S> table : tables.all()) {
                table.hold("Its copy waits. " + why.get());
            }
            commitAt(last.position());
        }
    }

    private CaptureSelection choose() {
        CaptureSelection found = CaptureSelection.of(options, log.source());
        // The target is asked only when tables have come or gone.
        lastChoice.keySet().retainAll(Set.of(found));
        CaptureSelection choice =
                lastChoice.computeIfAbsent(found, unused -> found.withoutOwnTables(sender.collector(), log.source()));
        tables.choose(choice.listed(), choice.chosen());
        return choice;
    }

    void run() throws InterruptedException {
        stillTroubled = true;
        tellRecovery();
        try {
            follow();
        } catch (LandfallException e) {
            if (!Collector.Lost.caused(e)) {
                failures.note(e, last.position(), reading);
            }
            throw e;
        }
    }

    private void follow() throws InterruptedException {
        boolean busy = true;
        while (!Thread.interrupted()) {
            reading = true;
            busy = log.read(busy ? Duration.ZERO : IDLE_WAIT);
            reading = false;
            busy |= copies.collect();
            long now = System.nanoTime();
            boolean between = log.betweenTransactions();
            if (between) {
                // First, since a copy must begin at the very place of its snapshot.
                copies.advance();
                survey(now);
            }
            if (sender.uncommitted() == 0) {
                emptyAt = now;
            }
            if (sender.uncommitted() >= MOST_BYTES
                    || now - emptyAt >= (busy || !between ? LONGEST_BATCH : LINGER)
                    || now - committedAt >= HEARTBEAT) {
                commit();
            }
        }
        throw new InterruptedException();
    }

    private void survey(long now) {
        if (survey != null && survey.reached().getAsBoolean()) {
            survey.findings().run();
            caughtUp = survey.at();
            survey = null;
            // Only a log that is close to the present takes on a copy, whose snapshot would have to wait for it.
            copies.lineUp();
        }
        if (caughtUp != null && sender.uncommitted() == 0) {
            tellProgress();
        }
        if (survey == null && now - surveyDue >= 0) {
            Instant at = Instant.now();
            choose();
            survey = new Survey(at, log.survey(), log.now());
            long end = System.nanoTime();
            surveyDue = end + Math.min(HEARTBEAT * 12, Math.max(BETWEEN_SURVEYS, (end - now) * SURVEY_SHARE));
        }
    }

    private void commitAt(String position) {
        last = new Checkpoint(
                last.number() + 1,
                last.origin(),
                position,
                last.startFrom(),
                false,
                tables.history().number(),
                tables.version() == committedVersion ? null : Checkpoint.pack(tables.states()));
        last.commit(sender);
        committedVersion = tables.version();
    }

    private void commit() {
        tables.flush();
        commitAt(log.position());
        log.acknowledge();
        committedAt = System.nanoTime();
        emptyAt = committedAt;
        tellProgress();
        if (committedAt - measuredAt >= HEARTBEAT) {
            measuredAt = committedAt;
            log.retained().ifPresent(listener::retained);
            refillIncomplete();
        }
    }

    /** Only just after a commit, when the target knows of every copy that has been sent. */
    private void refillIncomplete() {
        Stream<TablePath> copied = tables.all().stream()
                .filter(table -> table.flows() && !table.wantsCopy())
                .map(CapturedTable::path);
        for (TablePath incomplete : sender.findIncomplete(copied)) {
            tables.find(incomplete)
                    .ifPresent(table -> table.refresh("its table in the target has been emptied or has lost a column"));
        }
    }

    /** Rows do not flow again until the capture is past the place of its last failure, or has caught up there. */
    private void tellRecovery() {
        if (stillTroubled && !failures.isAt(last.position())) {
            stillTroubled = false;
            listener.trouble(null);
        }
    }

    private void tellProgress() {
        if (caughtUp != null) {
            failures.forget();
        }
        tellRecovery();
        if (caughtUp != null && copies.isIdle()) {
            listener.caughtUp(caughtUp);
        }
        caughtUp = null;
    }

    @Override
    public void close() {
        copies.close();
    }
}
