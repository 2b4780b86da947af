package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestRabbit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The target stalls for longer than the broker waits for a consumer. */
class AmqpOutageIT {
    private static Path log;
    private static TestRabbit rabbit;
    private static Connection publisher;
    private static Channel channel;
    private final Warehouse warehouse = new Warehouse();
    private final String queue = warehouse.database().name();

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        log = folder.resolve("log");
        Files.writeString(folder.resolve("advanced.config"), "[{rabbit, [{channel_tick_interval, 500}]}].\n");
        rabbit = new TestRabbit(folder, "tcp_listen_options.send_timeout = 500", "consumer_timeout = 4000");
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(url());
        publisher = factory.newConnection();
        channel = publisher.createChannel();
        channel.confirmSelect();
    }

    @AfterAll
    static void stop() {
        publisher.abort();
        rabbit.close();
    }

    private static String url() {
        return "amqp://%s:%s@127.0.0.1:%s".formatted(TestRabbit.USER, Leaks.IN_URL, rabbit.port());
    }

    private void publish(List<String> bodies) throws Exception {
        for (String body : bodies) {
            channel.basicPublish("", queue, null, body.getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie();
    }

    private Relayed started(String type) throws Exception {
        channel.queueDeclare(queue, true, false, false, Map.of("x-queue-type", type));
        Relayed sync = warehouse.sync(url(), "topic=" + queue);
        publish(List.of("{\"id\":0,\"text\":\"first\"}"));
        warehouse.await(sync, 1);
        return sync;
    }

    /** How often the broker has dropped a connection that did not read, or a consumer that did not acknowledge. */
    private static long timeouts() {
        try {
            return Files.readAllLines(log).stream()
                    .filter(line -> line.matches(".*(send_failed|timed out waiting for delivery acknowledgement).*"))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Gives a sync whose write has waited until the broker gave up. The messages are equal, so only their number tells
     * them from repeats.
     */
    private Relayed stalled(String type, int messages, int size) throws Exception {
        started(type).close();
        publish(Collections.nCopies(messages, "{\"id\":1,\"text\":\"" + "x".repeat(size) + "\"}"));
        long before = timeouts();
        try (java.sql.Connection held = warehouse.block()) {
            Relayed sync = warehouse.sync(url(), "topic=" + queue);
            warehouse.awaitBlocked();
            Await.until("the broker gives up", () -> timeouts() > before);
            return sync;
        }
    }

    /** A repeat would land ahead of a later message, in this run or the next. */
    private void assertLandedOnce(Relayed sync, int messages) throws Exception {
        landLast(sync, 2);
        try (Relayed next = warehouse.sync(url(), "topic=" + queue)) {
            landLast(next, 3);
        }
        assertThat(warehouse.database().column("select count(*) from ods.m group by id order by id"))
                .containsExactly("1", Integer.toString(messages), "1", "1");
    }

    private void landLast(Relayed sync, int id) throws Exception {
        publish(List.of("{\"id\":" + id + "}"));
        sync.await("the last has landed", () -> warehouse.count("id = " + id) > 0);
        assertThat(sync.stop().exitCode()).isZero();
    }

    @Test
    void nothingRepeatsAfterTheBrokerHasDroppedTheBlockedConnection() throws Exception {
        try (Relayed sync = stalled("classic", 1000, 64 << 10)) {
            assertLandedOnce(sync, 1000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    void norAfterTheConsumersTimeout(String type) throws Exception {
        try (Relayed sync = stalled(type, 20, 10)) {
            assertLandedOnce(sync, 20);
        }
    }

    /** The last few megabytes fit in the connection's buffers, so the broker keeps it, and its notice waits behind them. */
    @Test
    void norAfterATimeoutOfWhichTheBlockedConnectionHasNotRead() throws Exception {
        try (Relayed sync = stalled("classic", 645, 64 << 10)) {
            assertLandedOnce(sync, 645);
        }
    }

    @Test
    void norAfterAStopThatComesBeforeTheMessagesAreDeliveredAgain() throws Exception {
        try (Relayed first = stalled("classic", 20, 10)) {
            warehouse.await(first, 2);
        }
        try (Relayed second = warehouse.sync(url(), "topic=" + queue)) {
            assertLandedOnce(second, 20);
        }
    }

    @Test
    void aCancelledConsumerOfAQueueThatExistsIsNotTakenForADeletedQueue() throws Exception {
        try (Relayed sync = started("classic")) {
            try (java.sql.Connection held = warehouse.block()) {
                publish(List.of("{\"id\":1}"));
                warehouse.awaitBlocked();
                channel.queueDelete(queue);
                channel.queueDeclare(queue, true, false, false, Map.of());
            }
            assertLandedOnce(sync, 1);
            assertThat(sync.notices()).contains("consumer_timeout").doesNotContain("has been deleted");
        }
    }
}
