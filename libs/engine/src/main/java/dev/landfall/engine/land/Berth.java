package dev.landfall.engine.land;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.ledger.Monitoring;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.row.Reject;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetConnector;
import dev.landfall.engine.message.UnreadableMessage;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.LandingPlanner;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A landing's connection to its target, and the run that lasts as long.
 *
 * @param background lands large tables while the others flow
 */
record Berth(Target target, Run run, Inbox inbox, LandingPlanner planner, String stream, ExecutorService background)
        implements AutoCloseable {
    static Berth open(Options options, Endpoint endpoint, String stream, boolean createsTables) {
        int channels = SyncOptions.channels(options);
        int besides = (channels + 1) / 2;
        // A channel reads parked messages while it writes them.
        Target target = Connector.find(TargetConnector.class, endpoint).open(endpoint, channels + besides + 1);
        try {
            Run run = target.ledger().startRun("stream " + stream);
            run.beat(options.has(SyncOptions.MAX_REJECTS), null);
            return new Berth(
                    target,
                    run,
                    run.inbox(stream),
                    new LandingPlanner(options, target, stream, createsTables),
                    stream,
                    Executors.newFixedThreadPool(besides, task -> {
                        Thread thread = new Thread(task, "whole table");
                        thread.setDaemon(true);
                        return thread;
                    }));
        } catch (RuntimeException e) {
            target.close();
            throw e;
        }
    }

    /** One at a time, so that two tables cannot choose one name, and because the run's lock has a single session. */
    synchronized TablePath claim(SourceName source) {
        LandingPlanner.Place place = planner.place(source);

        run.claim(List.of(place.target()), place.chosen());
        return place.target();
    }

    /** Does work that may take the session of the run's lock. */
    synchronized void inTurn(Consumer<Inbox> work) {
        work.accept(inbox);
    }

    synchronized void beat(boolean limitsRejects, @Nullable String trouble) {
        run.beat(limitsRejects, trouble);
    }

    Monitoring monitoring() {
        return target.ledger().monitoring();
    }

    /** Runs work that chooses and claims names of its own, in its turn. */
    synchronized <T> T naming(Supplier<T> work) {
        return work.get();
    }

    /** Stores messages that belong to no table. */
    synchronized void reject(Receipt receipt, List<Reject> rejects) {
        inbox.reject(receipt, rejects);
    }

    /** Where a table lands, or nowhere if the options give it no name. */
    TablePath target(SourceName source) {
        try {
            return UnreadableMessage.isSource(source)
                    ? Inbox.UNREADABLE
                    : planner.place(source).target();
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.USAGE) {
                throw e;
            }
            return new TablePath("", "");
        }
    }

    /** How many rows have been rejected since a table was last replaced; nothing if it has never been loaded. */
    OptionalLong rejectedSinceWhole(TablePath table) {
        TableRecord.Published last = target.ledger().table(table).published();
        return last == null
                ? OptionalLong.empty()
                : OptionalLong.of(last.counts().rejected());
    }

    /** Fails if the session that holds the run's lock has been lost. */
    void checkUp() {
        release(Inbox.UNREADABLE);
    }

    synchronized void release(TablePath table) {
        inbox.release(List.of(table));
    }

    Receipt receipt(String lane, List<? extends Delivery> messages) {
        Map<String, Receipt.Span> spans = new TreeMap<>();
        for (Delivery message : messages) {
            spans.merge(
                    message.partition(),
                    new Receipt.Span(message.partition(), message.offset(), message.offset() + 1),
                    (first, later) -> new Receipt.Span(first.partition(), first.first(), later.next()));
        }
        return new Receipt(stream, lane, List.copyOf(spans.values()), List.of());
    }

    Receipt unparking(String lane, List<Inbox.Parked> messages) {
        return new Receipt(
                stream, lane, List.of(), messages.stream().map(Inbox.Parked::id).toList());
    }

    @Override
    public void close() {
        background.shutdown();
        try (target) {
            run.close();
        }
    }
}
