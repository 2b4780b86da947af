package dev.landfall.cdc.flow;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.source.SplitHints;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Copies the tables that need it, a few at a time, while the log goes on being read.
 *
 * <p>The {@link CaptureSession} calls {@link #enqueueDue}, {@link #advance} and {@link #collect} from its loop. Each
 * {@link TableCopy} reads its splits on the channels' threads, which hand their batches back through a bounded queue so
 * that only the session's thread sends.
 */
final class CopyScheduler<S extends LogSchema> implements AutoCloseable {
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(5);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);
    private static final Duration SILENT_WAIT = Duration.ofSeconds(2);

    private final Tables<S> tables;
    private final ChangeSender sender;
    private final SplitHints hints;
    private final ExecutorService channels;
    private final BlockingQueue<Runnable> reports = new ArrayBlockingQueue<>(32);
    private final Map<CapturedTable<S>, TableCopy<S>> running = new LinkedHashMap<>();
    private final Queue<CapturedTable<S>> waiting = new ArrayDeque<>();
    private final Map<CapturedTable<S>, Instant> notBefore = new HashMap<>();
    private final Map<CapturedTable<S>, Instant> reportAt = new HashMap<>();

    CopyScheduler(Tables<S> tables, ChangeSender sender, SplitHints hints) {
        this.tables = tables;
        this.sender = sender;
        this.hints = hints;
        this.channels = Executors.newFixedThreadPool(hints.channels(), task -> {
            Thread thread = new Thread(task, "channel");
            thread.setDaemon(true);
            return thread;
        });
    }

    /**
     * Queues the tables that need a copy. A table that is already queued keeps its turn, so that none is passed over
     * for ever.
     */
    void enqueueDue() {
        notBefore.values().removeIf(Instant.now()::isAfter);
        Set<CapturedTable<S>> queued = new HashSet<>(waiting);
        tables.all().stream()
                .filter(table -> table.wantsCopy()
                        && !queued.contains(table)
                        && !running.containsKey(table)
                        && !notBefore.containsKey(table))
                .forEach(waiting::add);
    }

    /**
     * Starts the next copy, and advances those that are running. Call this only between two of the log's transactions.
     */
    void advance() {
        if (running.size() < hints.channels() && !waiting.isEmpty()) {
            start(waiting.remove());
        }
        if (!running.isEmpty()) {
            running.values().removeIf(copy -> {
                boolean over = copy.advance(tables, hints);
                if (over) {
                    copy.close();
                }
                return over;
            });
        }
    }

    private void start(CapturedTable<S> table) {
        try {
            Optional<SourceLog.CopyPlan<S>> found =
                    table.wantsCopy() ? tables.log().planCopy(table) : Optional.empty();
            reportAt.remove(table);
            found.ifPresent(copyPlan -> {
                if (table.copy().isUnderWay()
                        && !LogSchema.sameRows(
                                table.schema(), copyPlan.logSchema().schema())) {
                    table.copyAgain("it was altered while its copy was broken off");
                }
                if (!table.copy().isDue() || tables.admit(table, copyPlan.logSchema())) {
                    running.put(table, new TableCopy<>(this, sender, table, copyPlan));
                } else {
                    copyPlan.release().run();
                }
            });
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.TRANSIENT) {
                table.hold(e.getMessage());
                notBefore.put(table, Instant.now().plus(AFTER_REFUSAL));
            } else if (Instant.now()
                    .isAfter(reportAt.computeIfAbsent(
                            table, first -> Instant.now().plus(SILENT_WAIT)))) {
                reportWait(table, e.getMessage());
            }
        }
    }

    /** Reports why a copy waits. The table is held only if its changes are not being sent in the meantime. */
    private void reportWait(CapturedTable<S> table, String why) {
        if (table.acceptsChanges()) {
            reportAt.put(table, Instant.MAX);
            tables.notice("The copy of " + table.path() + " waits. " + why);
        } else {
            table.hold("Its copy waits. " + why);
        }
    }

    void failed(CapturedTable<S> table, LandfallException failure) {
        if (failure.kind() != LandfallException.Kind.TRANSIENT) {
            table.hold("Its copy failed. " + failure.getMessage());
            notBefore.put(table, Instant.now().plus(AFTER_FAILURE));
        } else if (table.copy().splitsLeft() == null) {
            table.copyAgain("its copy was broken off");
        }
    }

    /** Sends what the channels have read, and returns whether there was any. */
    boolean collect() {
        int count = reports.size();
        for (int i = 0; i < count; i++) {
            reports.remove().run();
        }
        return count > 0;
    }

    boolean isIdle() {
        return running.isEmpty() && waiting.isEmpty();
    }

    void execute(Runnable work) {
        channels.execute(work);
    }

    /** Queues an action for the capture's own thread. */
    void report(Runnable action) {
        try {
            while (!channels.isShutdown() && !reports.offer(action, 1, TimeUnit.SECONDS)) {
                // The target sets the pace.
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        running.values().forEach(TableCopy::close);
        channels.shutdownNow();
    }
}
