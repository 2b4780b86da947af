package dev.landfall.broker.kafka;

import dev.landfall.broker.Topics;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.util.Retry;
import dev.landfall.messages.Reconnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;

/** Reads topics from the offsets that were committed with their rows. After any failure it starts again from those. */
final class KafkaSource implements ChangeSource {
    private static final Retry RETRY = Retry.every(Duration.ofSeconds(2));
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(50);

    /** Each commit costs the target a staging table, so a trickle is gathered for this long. */
    private static final Duration LEAST_BETWEEN_COMMITS = Duration.ofMillis(250);

    private static final Duration MOST_BETWEEN_COMMITS = Duration.ofSeconds(1);
    private static final long COMMIT_BYTES = 16 << 20;

    private final ClientSettings settings;
    private final Topics topics;
    private final Options options;
    private final Reconnection reconnection = new Reconnection(RETRY);

    private KafkaSource(ClientSettings settings, Topics topics, Options options) {
        this.settings = settings;
        this.topics = topics;
        this.options = options;
    }

    static ChangeSource of(Endpoint endpoint, Options options) {
        options.get(CursorOptions.START_FROM).ifPresent(StartFrom::parse);
        return new KafkaSource(
                ClientSettings.of(endpoint, options),
                Topics.of(options, "kafka", "topic", RecordMetadata.COLUMNS),
                options);
    }

    @Override
    public boolean finish() {
        reconnection.finish();
        return true;
    }

    @Override
    public void run(Collector collector, Listener listener) throws InterruptedException {
        while (!reconnection.isFinishing()) {
            try (Cluster cluster = new Cluster(settings);
                    KafkaConsumer<byte[], byte[]> consumer = settings.consumer();
                    Committer committer = new Committer(collector, listener)) {
                read(new Subscription(cluster, consumer, topics, options, collector, listener), committer, listener);
            } catch (KafkaException e) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                for (Throwable closing : e.getSuppressed()) {
                    if (closing instanceof Collector.Lost lost) {
                        throw lost;
                    }
                }
                reconnection.failed(settings.failure(e), listener);
                if (!reconnection.pause()) {
                    return;
                }
            }
        }
    }

    private void read(Subscription subscription, Committer committer, Listener listener) throws InterruptedException {
        subscription.start(committer, reconnection.hasBegun());
        long lookedAt = System.nanoTime();
        long committedAt = lookedAt - LEAST_BETWEEN_COMMITS.toNanos();
        Instant atEnd = null;
        while (!reconnection.isFinishing()) {
            Instant polledAt = Instant.now();
            boolean gotSome = subscription.poll(POLL, committer);
            OptionalLong lag = subscription.lag();
            lag.ifPresent(listener::backlog);
            if (gotSome || lag.equals(OptionalLong.of(0))) {
                reconnection.begin();
            }
            if (lag.equals(OptionalLong.of(0))) {
                atEnd = polledAt;
            }
            boolean lull = !gotSome || polledAt.equals(atEnd);
            boolean due =
                    committer.isIdle() && isOver(committedAt, lull ? LEAST_BETWEEN_COMMITS : MOST_BETWEEN_COMMITS);
            boolean look = isOver(lookedAt, BETWEEN_LOOKS);
            if (due || look || subscription.heldBytes() >= COMMIT_BYTES) {
                List<Committer.Commit> commits = subscription.takeCommits();
                committer.submit(commits, atEnd);
                committedAt = commits.isEmpty() ? committedAt : System.nanoTime();
            }
            if (look) {
                subscription.look();
                lookedAt = System.nanoTime();
            }
        }
        committer.submit(subscription.takeCommits(), atEnd);
    }

    private static boolean isOver(long since, Duration time) {
        return System.nanoTime() - since >= time.toNanos();
    }
}
