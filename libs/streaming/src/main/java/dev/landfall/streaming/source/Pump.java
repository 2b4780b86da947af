package dev.landfall.streaming.source;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Flow;
import dev.landfall.engine.feed.Feed;
import dev.landfall.engine.feed.FeedThread;
import dev.landfall.engine.feed.Outlet;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.app.StreamApp;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;

/** Runs a feed on a thread of its own, with a new outlet after each of the broker's failures. */
final class Pump implements SmartLifecycle {
    private final Feed feed;
    private final Broker broker;
    private final Destination destination;
    private final SourceMeters meters;
    private final FeedThread thread;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread heartbeat = new Thread(task, "heartbeat");
        heartbeat.setDaemon(true);
        return heartbeat;
    });
    private volatile boolean running;

    Pump(Feed feed, Broker broker, Destination destination, SourceMeters meters) {
        this.feed = feed;
        this.broker = broker;
        this.destination = destination;
        this.meters = meters;
        this.thread = new FeedThread(feed, this::run);
    }

    private void run() throws InterruptedException {
        String instance = UUID.randomUUID().toString();
        boolean begun = false;
        while (running) {
            try (KafkaOutlet outlet = new KafkaOutlet(broker, destination, meters)) {
                outlet.open(instance, begun);
                begun = true;
                meters.beatThrough(outlet::beat);
                feed.run(outlet, meters);
            } catch (RuntimeException | Error e) {
                if (!running) {
                    return;
                } else if (!(e instanceof KafkaException) && !Outlet.Lost.caused(e)) {
                    StreamApp.fail(LandfallException.from(e));
                    return;
                }
                meters.trouble("Kafka takes no messages: " + NestedExceptionUtils.getMostSpecificCause(e));
                Thread.sleep(2000);
            }
        }
    }

    private void beatAgain() {
        try {
            meters.beatAgain();
        } catch (Outlet.Lost e) {
            // The feed meets the same failure when it next sends, and gets a new outlet.
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The timer is shut down as a whole.
    public void start() {
        running = true;
        thread.start();
        timer.scheduleWithFixedDelay(
                this::beatAgain, Flow.BEAT.toMillis(), Flow.BEAT.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void stop() {
        running = false;
        timer.shutdown();
        try {
            thread.stop(true, () -> 0);
            Optional.ofNullable(thread.loss()).ifPresent(loss -> meters.notice(loss.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
