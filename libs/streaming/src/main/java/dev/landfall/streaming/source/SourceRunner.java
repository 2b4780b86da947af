package dev.landfall.streaming.source;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.Retry;
import dev.landfall.engine.follow.ChangeSourceThread;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.app.StreamApp;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;

/**
 * Runs a change source on its own thread, from Spring's start to its stop. After each failure of the broker it runs the
 * source again with a new {@link KafkaCollector}. Any other failure ends the app.
 */
final class SourceRunner implements SmartLifecycle {
    private final ChangeSource changeSource;
    private final Broker broker;
    private final Destination destination;
    private final SourceMeters meters;
    private final ChangeSourceThread thread;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread heartbeat = new Thread(task, "heartbeat");
        heartbeat.setDaemon(true);
        return heartbeat;
    });
    private volatile boolean running;

    SourceRunner(ChangeSource changeSource, Broker broker, Destination destination, SourceMeters meters) {
        this.changeSource = changeSource;
        this.broker = broker;
        this.destination = destination;
        this.meters = meters;
        this.thread = new ChangeSourceThread(changeSource, this::run);
    }

    private void run() throws InterruptedException {
        String instance = UUID.randomUUID().toString();
        boolean begun = false;
        Retry.Attempts attempts = Retry.every(Duration.ofSeconds(2)).start();
        while (running) {
            try (KafkaCollector collector = new KafkaCollector(broker, destination, meters)) {
                collector.open(instance, begun);
                begun = true;
                meters.sendHeartbeatsTo(collector::heartbeat);
                changeSource.run(collector, meters);
            } catch (RuntimeException | Error e) {
                if (!running) {
                    return;
                } else if (!(e instanceof KafkaException) && !Collector.Lost.caused(e)) {
                    StreamApp.fail(LandfallException.from(e));
                    return;
                }
                meters.problem("Kafka takes no messages: " + NestedExceptionUtils.getMostSpecificCause(e));
                attempts.awaitNext();
            }
        }
    }

    private void repeatHeartbeat() {
        try {
            meters.repeatHeartbeat();
        } catch (Collector.Lost e) {
            // The change source meets the same failure when it next sends, and gets a new collector.
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The timer is shut down as a whole.
    public void start() {
        running = true;
        thread.start();
        timer.scheduleWithFixedDelay(
                this::repeatHeartbeat,
                ChangeSource.HEARTBEAT_INTERVAL.toMillis(),
                ChangeSource.HEARTBEAT_INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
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
