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

/**
 * Runs a capture for as long as one connection to the log lasts. {@link Capture} calls {@link #start} and then
 * {@link #run}.
 *
 * <p>The loop reads an event from the log, and sends the rows that table copies have read. Between two transactions it
 * also advances the copies and checks the catalog for changes that the log does not show. It commits when enough has
 * been sent or enough time has passed. Only this thread sends and commits, so each checkpoint matches exactly what was
 * sent before it.
 */
final class CaptureSession<S extends LogSchema> implements AutoCloseable {
    private static final long MOST_BYTES = 20L << 20;
    private static final Duration IDLE_WAIT = Duration.ofMillis(10);
    private static final long LINGER = Duration.ofMillis(50).toNanos();
    private static final long LONGEST_BATCH = Duration.ofSeconds(1).toNanos();
    private static final long HEARTBEAT = Duration.ofSeconds(5).toNanos();
    private static final long BETWEEN_CHECKS = Duration.ofSeconds(1).toNanos();

    /** Checking a large catalog takes at most one part in this many of the time. */
    private static final int CHECK_SHARE = 20;

    private record CatalogCheck(Instant at, Runnable findings, BooleanSupplier reached) {}

    private final Options options;
    private final SourceLog<S> log;
    private final ChangeSender sender;
    private final ChangeSource.Listener listener;
    private final RepeatedFailure failures;
    private final Tables<S> tables;
    private final CopyScheduler<S> copies;
    private final Map<CaptureSelection, CaptureSelection> lastSelection = new HashMap<>();
    private Checkpoint last;
    private long committedVersion;
    private long committedAt = System.nanoTime();
    private long emptyAt = committedAt;
    private long checkDue = committedAt;
    private long measuredAt = committedAt - HEARTBEAT;
    private @Nullable CatalogCheck catalogCheck;
    private @Nullable Instant caughtUp;
    private boolean reading;
    private boolean recovering;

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
        this.tables = new Tables<>(
                options, maskGuard, log, sender, history, listener::notice, last.states(log.logSchemaType()));
        this.copies = new CopyScheduler<>(
                tables,
                sender,
                new SplitHints(
                        SyncOptions.channels(options),
                        options.get(SyncOptions.SPLITS).orElse(null),
                        null));
    }

    /** Opens the log, applies {@code --recopy} and {@code --start-from}, and commits the result. */
    void start(List<String> recopy) {
        CaptureSelection selection = choose();
        Set<TablePath> again = selection.named(log.source().name(), recopy);
        // A pattern may match a table that the user has never seen.
        List<String> plain =
                recopy.stream().filter(name -> !Glob.hasWildcard(name)).toList();
        Set<TablePath> vouched = selection.named(log.source().name(), plain);
        awaitOpening();
        log.open(last.position(), tables);
        for (CapturedTable<S> table : tables.all()) {
            if (vouched.contains(table.path())) {
                table.setProvenance(TableState.Provenance.VOUCHED);
            }
            if (again.contains(table.path())) {
                table.recopy();
            } else if (last.adopting()) {
                S found = log.adopt(table.path());
                if (tables.admit(table, found)) {
                    table.adopt(found);
                }
            } else {
                table.reportHold();
            }
        }
        commit();
    }

    /**
     * Waits until the log can be opened. Meanwhile the tables are held, so that {@code status} shows what their first
     * copies wait for.
     */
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
        lastSelection.keySet().retainAll(Set.of(found));
        CaptureSelection selection = lastSelection.computeIfAbsent(
                found, unused -> found.withoutOwnTables(sender.collector(), log.source()));
        tables.choose(selection.listed(), selection.chosen());
        return selection;
    }

    void run() throws InterruptedException {
        recovering = true;
        reportRecovery();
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
                // Copies advance first, because a copy must begin at the exact position of its snapshot.
                copies.advance();
                checkCatalog(now);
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

    private void checkCatalog(long now) {
        if (catalogCheck != null && catalogCheck.reached().getAsBoolean()) {
            catalogCheck.findings().run();
            caughtUp = catalogCheck.at();
            catalogCheck = null;
            // Copies are queued only when the log has nearly caught up. Otherwise a copy's snapshot would have to wait
            // for the log.
            copies.enqueueDue();
        }
        if (caughtUp != null && sender.uncommitted() == 0) {
            reportProgress();
        }
        if (catalogCheck == null && now - checkDue >= 0) {
            Instant at = Instant.now();
            choose();
            catalogCheck = new CatalogCheck(at, log.checkCatalog(), log.now());
            long end = System.nanoTime();
            checkDue = end + Math.min(HEARTBEAT * 12, Math.max(BETWEEN_CHECKS, (end - now) * CHECK_SHARE));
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
        reportProgress();
        if (committedAt - measuredAt >= HEARTBEAT) {
            measuredAt = committedAt;
            log.retained().ifPresent(listener::retained);
            recopyIncomplete();
        }
    }

    /**
     * Copies again the tables that have lost rows or columns in the target. Call this only just after a commit, when
     * the target knows of every copy that has been sent.
     */
    private void recopyIncomplete() {
        Stream<TablePath> copied = tables.all().stream()
                .filter(table -> table.acceptsChanges() && !table.wantsCopy())
                .map(CapturedTable::path);
        for (TablePath incomplete : sender.findIncomplete(copied)) {
            tables.find(incomplete)
                    .ifPresent(table -> table.refresh("its table in the target has been emptied or has lost a column"));
        }
    }

    /**
     * Reports that the capture has recovered, once it is past the position of its last failure or has caught up there.
     */
    private void reportRecovery() {
        if (recovering && !failures.isAt(last.position())) {
            recovering = false;
            listener.problem(null);
        }
    }

    private void reportProgress() {
        if (caughtUp != null) {
            failures.forget();
        }
        reportRecovery();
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
