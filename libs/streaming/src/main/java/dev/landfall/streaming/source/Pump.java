package dev.landfall.streaming.source;

import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.feed.Feed;
import dev.landfall.engine.feed.Outlet;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.app.StreamApp;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;

/** Runs a feed on a thread of its own, with a new outlet after each of the broker's failures. */
final class Pump implements SmartLifecycle {
    private final Feed feed;
    private final Broker broker;
    private final Destination destination;
    private final SourceMeters meters;
    private final Thread thread = new Thread(this::run, "feed");
    private volatile boolean running;

    Pump(Feed feed, Broker broker, Destination destination, SourceMeters meters) {
        this.feed = feed;
        this.broker = broker;
        this.destination = destination;
        this.meters = meters;
        thread.setUncaughtExceptionHandler((unused, failure) -> StreamApp.fail(LandfallException.from(failure)));
    }

    private void run() {
        String instance = UUID.randomUUID().toString();
        boolean begun = false;
        try {
            while (running) {
                try (KafkaOutlet outlet = new KafkaOutlet(broker, destination, meters)) {
                    outlet.open(instance, begun);
                    begun = true;
                    feed.run(outlet, meters);
                } catch (RuntimeException e) {
                    if (!running) {
                        return;
                    } else if (!(e instanceof KafkaException) && !Outlet.Lost.caused(e)) {
                        throw e;
                    }
                    meters.trouble("Kafka takes no messages: " + NestedExceptionUtils.getMostSpecificCause(e));
                    Thread.sleep(2000);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void start() {
        running = true;
        thread.start();
    }

    /** What has not been committed is read again by the next start. */
    @Override
    public void stop() {
        running = false;
        thread.interrupt();
        try {
            thread.join(10_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
