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

/** Copies the tables that need it, a few at a time, while the log goes on being read. */
final class CopyScheduler<S extends LogSchema> implements AutoCloseable {
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(5);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);
    private static final Duration UNTOLD_WAIT = Duration.ofSeconds(2);

    private final Tables<S> tables;
    private final ChangeSender sender;
    private final SplitHints hints;
    private final ExecutorService channels;
    private final BlockingQueue<Runnable> reports = new ArrayBlockingQueue<>(32);
    private final Map<CapturedTable<S>, TableCopy<S>> running = new LinkedHashMap<>();
    private final Queue<CapturedTable<S>> waiting = new ArrayDeque<>();
    private final Map<CapturedTable<S>, Instant> notBefore = new HashMap<>();
    private final Map<CapturedTable<S>, Instant> tellAt = new HashMap<>();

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

    /** Lines up the tables that need a copy. Those in line keep their turn, so that none is passed over for ever. */
    void lineUp() {
        notBefore.values().removeIf(Instant.now()::isAfter);
        Set<CapturedTable<S>> inLine = new HashSet<>(waiting);
        tables.all().stream()
                .filter(table -> table.wantsCopy()
                        && !inLine.contains(table)
                        && !running.containsKey(table)
                        && !notBefore.containsKey(table))
                .forEach(waiting::add);
    }

    /** Starts, begins and ends copies. Only between two of the log's transactions. */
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
            Optional<SourceLog.Look<S>> found = table.wantsCopy() ? tables.log().look(table) : Optional.empty();
            tellAt.remove(table);
            found.ifPresent(look -> {
                if (table.copy().isUnderWay()
                        && !LogSchema.sameRows(table.schema(), look.shape().schema())) {
                    table.copyAgain("it was altered while its copy was broken off");
                }
                if (!table.copy().isDue() || tables.admit(table, look.shape())) {
                    running.put(table, new TableCopy<>(this, sender, table, look));
                } else {
                    look.release().run();
                }
            });
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.TRANSIENT) {
                table.hold(e.getMessage());
                notBefore.put(table, Instant.now().plus(AFTER_REFUSAL));
            } else if (Instant.now()
                    .isAfter(
                            tellAt.computeIfAbsent(table, first -> Instant.now().plus(UNTOLD_WAIT)))) {
                tellWait(table, e.getMessage());
            }
        }
    }

    /** A table whose changes flow meanwhile is not held. */
    private void tellWait(CapturedTable<S> table, String why) {
        if (table.flows()) {
            tellAt.put(table, Instant.MAX);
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

    /** Sends what the channels have read, and tells whether there was any. */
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

    /** Has the capture's own thread do something. */
    void report(Runnable news) {
        try {
            while (!channels.isShutdown() && !reports.offer(news, 1, TimeUnit.SECONDS)) {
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
