package dev.landfall.broker.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.AMQConnection;
import com.rabbitmq.client.impl.Frame;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.messages.MessageBuffer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The consumers of a job's queues, which end together. Each has a connection to itself, since it stops reading while
 * the backlog is full; questions go over one more. The broker queues again what is unacknowledged at the end.
 */
final class Consumers implements AutoCloseable {
    /** Enough for one batch to fill while another is committed. */
    private static final int PREFETCH = 20_000;

    private static final int CLOSE_MILLIS = 3000;
    private static final Duration ROUND_TRIP = Duration.ofMillis(10);
    private static final String STREAM_OFFSET = "x-stream-offset";

    /** The broker has cancelled the consumer of a queue that exists. */
    static final class Cancelled extends IOException {
        private static final long serialVersionUID = 1L;

        Cancelled(String queue) {
            super(
                    "has cancelled the consumer of the queue %s, which exists. RabbitMQ does so when messages stay unacknowledged for its consumer_timeout, or when the queue has moved or been made again"
                            .formatted(queue));
        }
    }

    private final MessageBuffer<Received> backlog = new MessageBuffer<>();
    private final List<Connection> connections = new ArrayList<>();
    private final Map<String, Channel> channels = new LinkedHashMap<>();
    private final Set<String> probed = new HashSet<>();
    private @Nullable Channel questions;
    private volatile @Nullable String cancelled;
    private volatile boolean deaf;
    private volatile boolean waited;

    void open(AmqpServer server, List<String> queues) throws IOException {
        questions = channel(server);
        for (String queue : queues) {
            questions.queueDeclarePassive(queue);
        }
        for (String queue : queues) {
            Channel channel = channel(server);
            channels.put(queue, channel);
            channel.basicQos(PREFETCH);
            channel.basicConsume(
                    queue,
                    false,
                    (tag, delivery) -> receive(new Received(queue, delivery, Instant.now())),
                    tag -> cancelled = queue);
        }
    }

    private Channel channel(AmqpServer server) throws IOException {
        Connection connection = server.connect();
        connections.add(connection);
        return connection.createChannel();
    }

    private void receive(Received message) {
        int size = message.delivery().getBody().length
                + message.headers().toString().length()
                + 400;
        while (!deaf && !backlog.offer(message, size)) {
            waited = true;
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    /** Leaves all that comes from now on to the broker. */
    void stopListening() {
        deaf = true;
    }

    List<Received> take(Duration timeout) throws InterruptedException {
        waited = false;
        return backlog.take(timeout, Duration.ofMillis(20));
    }

    /** Whether a connection has had to stop reading since the last {@link #take}, and so may be behind the broker's news. */
    boolean hasWaited() {
        return waited;
    }

    /** Fails if a channel has been closed. */
    void checkOpen() {
        for (Channel channel : channels.values()) {
            ShutdownSignalException end = channel.getCloseReason();
            if (end != null) {
                throw end;
            }
        }
    }

    /** Fails if a queue sends no more, or if what it has sent can no longer be acknowledged. */
    void checkConsuming() throws IOException {
        checkOpen();
        String queue = cancelled;
        if (queue != null) {
            // A cancellation gives no reason. If the queue has been deleted, this fails and says so.
            requireNonNull(questions).queueDeclarePassive(queue);
            throw new Cancelled(queue);
        }
    }

    /** Acknowledges a queue's messages up to this one. If this throws, the broker has not taken the acknowledgement. */
    void acknowledge(String queue, long deliveryTag) throws IOException {
        checkConsuming();
        Channel channel = requireNonNull(channels.get(queue));
        if (waited) {
            probe((AMQConnection) channel.getConnection());
        }
        channel.basicAck(deliveryTag, true);
    }

    /** A connection that does not read learns of its end only by writing, and it is the write after that which fails. */
    private static void probe(AMQConnection connection) throws IOException {
        connection.writeFrame(new Frame(AMQP.FRAME_HEARTBEAT, 0));
        connection.flush();
        LockSupport.parkNanos(ROUND_TRIP.toNanos());
    }

    /** A stream's messages have a header of its own, which one that was copied from a stream to a queue may have too. */
    void refuseStream(Received message) throws IOException {
        if (message.headers().containsKey(STREAM_OFFSET) && probed.add(message.queue())) {
            Channel probe = requireNonNull(questions).getConnection().createChannel();
            probe.basicQos(1);
            try {
                probe.basicConsume(
                        message.queue(), false, Map.of(STREAM_OFFSET, "next"), (tag, delivery) -> {}, tag -> {});
            } catch (IOException noStream) {
                return;
            }
            throw LandfallException.usage(
                    message.queue()
                            + " is a stream, which keeps no place for a reader, so messages would be missed. Bind a classic or a quorum queue beside it, and read that.");
        }
    }

    int untaken() {
        return backlog.size();
    }

    long undelivered() throws IOException {
        long count = 0;
        for (String queue : channels.keySet()) {
            count += requireNonNull(questions).messageCount(queue);
        }
        return count;
    }

    /** Closing a channel first makes sure that the broker has taken its acknowledgements. */
    @Override
    public void close() {
        stopListening();
        for (Channel channel : channels.values()) {
            try {
                channel.abort();
            } catch (IOException e) {
                // Its connection is closed next.
            }
        }
        connections.forEach(connection -> connection.abort(CLOSE_MILLIS));
    }
}
