package dev.landfall.broker.amqp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The messages that are committed, but not acknowledged. RabbitMQ does not wait out a long outage of the target: it drops
 * a connection that reads nothing for its {@code send_timeout}, and takes messages back after its {@code consumer_timeout}.
 * It then delivers these again, and they are known by their digests.
 *
 * <p>A message is expected again only if its acknowledgement was certainly not sent. Otherwise an equal message could be
 * taken for it, and be lost.
 */
final class Acknowledgements {
    /** What is due on one queue's channel. */
    private static final class Due {
        final List<Long> digests = new ArrayList<>();
        long lastTag;
    }

    private final Map<String, Due> due = new LinkedHashMap<>();

    /** For each queue, how many messages with each digest are expected again. */
    private final Map<String, Map<Long, Integer>> expected = new HashMap<>();

    /** The messages are the oldest of their queues that have not been added. */
    void addCommitted(List<Received> messages) {
        for (Received message : messages) {
            Due ofQueue = due.computeIfAbsent(message.queue(), queue -> new Due());
            ofQueue.digests.add(message.digest());
            ofQueue.lastTag = message.delivery().getEnvelope().getDeliveryTag();
        }
    }

    void send(Consumers to) throws IOException {
        for (String queue : List.copyOf(due.keySet())) {
            to.acknowledge(queue, requireNonNull(due.get(queue)).lastTag);
            due.remove(queue);
        }
    }

    /** The consumers have ended, so the broker will deliver again all that is still due. */
    void expectAgain() {
        due.forEach((queue, unsent) -> expect(queue, unsent.digests));
        due.clear();
    }

    void expect(String queue, List<Long> digests) {
        digests.forEach(digest ->
                expected.computeIfAbsent(queue, none -> new HashMap<>()).merge(digest, 1, Integer::sum));
    }

    /** The digests of the messages that a queue is still expected to deliver again. */
    List<Long> expected(String queue) {
        return expected.getOrDefault(queue, Map.of()).entrySet().stream()
                .flatMap(digest -> Collections.nCopies(digest.getValue(), digest.getKey()).stream())
                .toList();
    }

    /**
     * Whether a message is one of those, which it then no longer expects. A queue delivers them ahead of any new message,
     * so those that have not come by then have expired or gone to another consumer.
     */
    boolean takeRepeat(Received message) {
        Map<Long, Integer> digests = expected.get(message.queue());
        if (digests == null || !message.delivery().getEnvelope().isRedeliver()) {
            expected.remove(message.queue());
            return false;
        }
        long digest = message.digest();
        boolean repeat = digests.containsKey(digest);
        digests.computeIfPresent(digest, (same, count) -> count == 1 ? null : count - 1);
        return repeat;
    }
}
