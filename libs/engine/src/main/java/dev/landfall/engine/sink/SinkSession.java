package dev.landfall.engine.sink;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.plan.SinkPlanner;
import dev.landfall.engine.target.CommitInDoubt;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.ChosenName;
import dev.landfall.ledger.Monitoring;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.TableRecord;
import dev.landfall.messages.UnreadableMessage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sink's connection to its target, with the ledger's run that lasts as long as the connection.
 *
 * @param background loads large tables, so that they do not delay the others
 */
record SinkSession(
        ManagedTarget target,
        Run run,
        OffsetStore offsetStore,
        SinkPlanner planner,
        String stream,
        ExecutorService background)
        implements AutoCloseable {
    private static final int LONGEST_NAME = 180;

    static SinkSession open(Options options, String name, boolean createsTables) {
        int channels = SyncOptions.channels(options);
        int backgroundThreads = (channels + 1) / 2;
        // A channel reads parked messages while it writes them.
        ManagedTarget target = ManagedTarget.open(options, channels + backgroundThreads + 1);
        try {
            String stream = streamName(name, target);
            Run run = target.ledger().startRun("stream " + stream);
            run.heartbeat(options.has(RunOptions.MAX_REJECTS), null);
            return new SinkSession(
                    target,
                    run,
                    run.offsetStore(stream),
                    new SinkPlanner(options, target, stream, createsTables),
                    stream,
                    Executors.newFixedThreadPool(backgroundThreads, task -> {
                        Thread thread = new Thread(task, "whole table");
                        thread.setDaemon(true);
                        return thread;
                    }));
        } catch (RuntimeException e) {
            target.close();
            throw e;
        }
    }

    /** Jobs of one name may land in several places that share a detached ledger, such as two folders. */
    private static String streamName(String name, ManagedTarget target) {
        if (target.capabilities().has(TargetCapabilities.Feature.HOLDS_LEDGER)) {
            return name;
        }
        String full = name + " into " + target.location();
        return full.length() <= LONGEST_NAME ? full : full.substring(0, LONGEST_NAME / 2) + "... " + Digest.of(full);
    }

    /**
     * Locks the target table of a source table, and returns its path. Claims are made one at a time, so that two tables
     * cannot choose the same name, and because the run's lock has a single session.
     */
    synchronized TablePath claim(SourceName source) {
        SinkPlanner.Place place = planner.place(source);

        claim(List.of(place.target()), place.chosen());
        return place.target();
    }

    /**
     * Locks tables. If that finishes an interrupted commit, this fails as transient, since the commit may have loaded
     * the messages at hand.
     */
    synchronized void claim(Collection<TablePath> tables, Map<ChosenName, TablePath> names) {
        if (target.claim(run, tables, names)) {
            throw CommitInDoubt.of(LandfallException.retryable(
                    "An interrupted commit has been finished, so the offsets must be read again."));
        }
    }

    /** Makes a partition this run's, and returns its offsets once any commit of its messages that was in doubt has been finished. */
    synchronized Map<String, Long> take(String partition) {
        Map<String, Long> offsets = offsetStore.take(partition);
        List<TablePath> inDoubt = target.tablesInDoubt(stream, messages -> isOf(partition, messages));
        if (inDoubt.isEmpty()) {
            return offsets;
        }
        target.claim(run, inDoubt, Map.of());
        offsetStore.release(inDoubt);
        return offsetStore.take(partition);
    }

    /** Another instance may be in the middle of a commit of its own partitions' messages, which is in no doubt. */
    private boolean isOf(String partition, Offsets messages) {
        Set<Long> unparked = Set.copyOf(messages.unparked());
        return messages.spans().stream().anyMatch(span -> span.partition().equals(partition))
                || offsetStore.parked(messages.tableKey()).stream()
                        .anyMatch(message -> message.partition().equals(partition) && unparked.contains(message.id()));
    }

    /** Does work that may use the session of the run's lock, while no other thread uses that session. */
    synchronized void withLockSession(Consumer<OffsetStore> work) {
        work.accept(offsetStore);
    }

    synchronized void heartbeat(boolean limitsRejects, @Nullable String problem) {
        run.heartbeat(limitsRejects, problem);
    }

    Monitoring monitoring() {
        return target.ledger().monitoring();
    }

    /** Runs work that chooses and claims table names, while no other thread does so. */
    synchronized <T> T naming(Supplier<T> work) {
        return work.get();
    }

    /** Stores messages that belong to no table. */
    synchronized void reject(Offsets offsets, List<Reject> rejects) {
        offsetStore.reject(offsets, rejects);
    }

    /** Returns the target table of a source table, or an empty path if the options give it no valid name. */
    TablePath target(SourceName source) {
        try {
            return UnreadableMessage.isSource(source)
                    ? TablePath.UNREADABLE
                    : planner.place(source).target();
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.USAGE) {
                throw e;
            }
            return new TablePath("", "");
        }
    }

    /**
     * Returns how many rows have been rejected since a table was last replaced, or nothing if it has never been loaded.
     */
    OptionalLong rejectedSinceWhole(TablePath table) {
        TableRecord.Published last = target.ledger().table(table).published();
        return last == null
                ? OptionalLong.empty()
                : OptionalLong.of(last.counts().rejected());
    }

    /** Fails if the session that holds the run's lock has been lost. */
    void checkConnected() {
        release(TablePath.UNREADABLE);
    }

    synchronized void release(TablePath table) {
        offsetStore.release(List.of(table));
    }

    Offsets offsets(String tableKey, List<? extends StreamRecord> messages) {
        Map<String, Offsets.Span> spans = new TreeMap<>();
        for (StreamRecord message : messages) {
            spans.merge(
                    message.partition(),
                    new Offsets.Span(message.partition(), message.offset(), message.offset() + 1),
                    (first, later) -> new Offsets.Span(first.partition(), first.first(), later.next()));
        }
        return new Offsets(stream, tableKey, List.copyOf(spans.values()), List.of());
    }

    Offsets unparking(String tableKey, List<OffsetStore.Parked> messages) {
        return new Offsets(
                stream,
                tableKey,
                List.of(),
                messages.stream().map(OffsetStore.Parked::id).toList());
    }

    @Override
    public void close() {
        background.shutdown();
        try (target) {
            run.close();
        }
    }
}
