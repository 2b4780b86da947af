package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.cli.support.Shown;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Certificates;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestRabbit;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AmqpIT {
    private static final int SECURE_PORT = TestServer.freePort();

    private static Certificates certificates;
    private static TestRabbit rabbit;
    private static Connection publisher;
    private static Channel channel;

    private final Warehouse warehouse = new Warehouse();

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        certificates = Certificates.make(folder, "rabbit");
        rabbit = new TestRabbit(
                folder,
                "listeners.ssl.1 = 127.0.0.1:" + SECURE_PORT,
                "ssl_options.certfile = " + certificates.certificate(),
                "ssl_options.keyfile = " + certificates.key());
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(url(rabbit.port()));
        publisher = factory.newConnection();
        channel = publisher.createChannel();
        channel.confirmSelect();
    }

    @AfterAll
    static void stop() {
        publisher.abort();
        rabbit.close();
    }

    private static String url(int port) {
        return "amqp://%s:%s@127.0.0.1:%s/%s"
                .formatted(TestRabbit.USER, Leaks.IN_URL, port, URLEncoder.encode(TestRabbit.VIRTUAL_HOST, UTF_8));
    }

    private static String queue(String name, String type) throws IOException {
        return channel.queueDeclare(
                        name, true, false, false, Map.of("x-queue-type", type, "x-max-length-bytes", 1 << 30))
                .getQueue();
    }

    private static void publish(String queue, String... bodies) throws Exception {
        for (String body : bodies) {
            channel.basicPublish("", queue, null, body.getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie();
    }

    private static String[] ids(int from, int to) {
        return IntStream.range(from, to).mapToObj(id -> "{\"id\":" + id + "}").toArray(String[]::new);
    }

    private Relayed unanswered(String source, String queue, AtomicBoolean next) {
        Options options =
                Relayed.options(warehouse.database().url(), "source=" + source, "topic=" + queue, "target-table=ods.m");
        ChangeSourceJob job = ChangeSourceJob.of(options).orElseThrow();
        return new Relayed(options, new ChangeSourceJob(job.name(), new Unanswered(job.changeSource(), next)));
    }

    private List<List<String>> distinctIds() {
        return warehouse.database().rows("select count(*), count(distinct id) from ods.m");
    }

    @Test
    void messagesLandWithTheirOriginAndABadOneIsARejectAndAllAreAcknowledged() throws Exception {
        publish(queue("orders", "classic"), "{\"id\":1}", "{oops");
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .messageId("m3")
                .timestamp(Date.from(Instant.parse("2030-01-02T03:04:05Z")))
                .headers(Map.of("n", 7, "list", List.of("a", true), "x-stream-offset", 5))
                .build();
        channel.basicPublish("", "orders", properties, "{\"id\":3}".getBytes(UTF_8));
        publish(queue("returns", "quorum"), "{\"id\":4}");

        try (Relayed sync = warehouse.sync(url(rabbit.port()), "topic=orders,returns")) {
            warehouse.await(sync, 3);
            assertThat(sync.stop().total()).isEqualTo(new RowCounts(4, 3, 1, 0, 0));
        }

        assertThat(warehouse.rows(
                        "id, _queue, _routing_key, _message_id, _redelivered, extract(year from _sent_at), _headers"))
                .containsExactlyInAnyOrder(
                        "1|orders|orders||f||",
                        "3|orders|orders|m3|f|2030|{\"list\":[\"a\",true],\"n\":7,\"x-stream-offset\":5}",
                        "4|returns|returns||f||");
        assertThat(warehouse.database().value("select convert_from(row_json, 'UTF8') from _landfall.rejects"))
                .contains("{oops", "orders");
        assertThat(channel.basicGet("orders", true)).isNull();
        assertThat(channel.basicGet("returns", true)).isNull();
    }

    @Test
    void killedBeforeItsCommitItHasAcknowledgedNothing() throws Exception {
        publish(queue("crash", "classic"), ids(0, 1));
        try (LandfallProcess first = warehouse.process(url(rabbit.port()), "--topic", "crash")) {
            Await.until("the table is there", () -> warehouse.count() == 1);
            try (java.sql.Connection held = warehouse.block()) {
                publish("crash", ids(1, 3000));
                warehouse.awaitBlocked();
                first.kill();
                warehouse
                        .database()
                        .execute(
                                "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = current_database() and application_name like 'landfall%'");
            }
        }
        try (Relayed second = warehouse.sync(url(rabbit.port()), "topic=crash")) {
            warehouse.await(second, 3000);
        }
        assertThat(distinctIds()).containsExactly(List.of("3000", "3000"));
        assertThat(warehouse.count("_redelivered")).isPositive();
    }

    @Test
    void aCommitWhoseAnswerIsLostIsNotRepeatedAndALostBrokerIsFoundAgain() throws Exception {
        publish(queue("outage", "classic"), ids(0, 1));
        AtomicBoolean unanswered = new AtomicBoolean();
        try (TcpProxy toBroker = new TcpProxy(rabbit.port());
                Relayed sync = unanswered(url(toBroker.port()), "outage", unanswered)) {
            warehouse.await(sync, 1);
            unanswered.set(true);
            publish("outage", ids(1, 50));
            sync.await("a commit has failed", () -> !unanswered.get());
            publish("outage", ids(50, 51));
            sync.await("the next has landed", () -> warehouse.count("id = 50") > 0);
            assertThat(warehouse.count("_redelivered")).isZero();

            // The batch that is being committed when the broker is lost comes again, and is known.
            try (java.sql.Connection held = warehouse.block()) {
                publish("outage", "{\"id\":-1}");
                warehouse.awaitBlocked();
                toBroker.cutConnections();
            }
            publish("outage", ids(51, 60));
            sync.await("the rest has landed", () -> warehouse.count("id >= 0") >= 60);
            assertThat(sync.stop().exitCode()).isZero();
        }
        assertThat(warehouse.database().rows("select count(*), count(distinct id) from ods.m where id >= 0"))
                .containsExactly(List.of("60", "60"));
        assertThat(warehouse.database().column("select _redelivered from ods.m where id < 0 order by 1"))
                .containsExactly("f");
    }

    @Test
    void moreLargeMessagesThanItHoldsAtOnceLandAfterABlockedWrite() throws Exception {
        publish(queue("large", "classic"), ids(0, 1));
        try (Relayed sync = warehouse.sync(url(rabbit.port()), "topic=large")) {
            warehouse.await(sync, 1);
            try (java.sql.Connection held = warehouse.block()) {
                publish(
                        "large",
                        IntStream.range(1, 17)
                                .mapToObj(id -> "{\"id\":%s,\"text\":\"%s\"}".formatted(id, "x".repeat(3 << 20)))
                                .toArray(String[]::new));
                warehouse.awaitBlocked();
            }
            warehouse.await(sync, 17);
        }
        assertThat(warehouse.count("length(text) = " + (3 << 20))).isEqualTo(16);
    }

    @Test
    void aMessageAsLargeAsTheHeapIsSetAsideWholeAndBlocksNothing(@TempDir Path home) throws Exception {
        String huge = "x".repeat(64 << 20);
        publish(queue("huge", "classic"), "{\"id\":1}", huge, "{\"id\":2}");

        try (LandfallProcess sync = new LandfallProcess(
                Map.of(
                        "LANDFALL_HOME",
                        home.toString(),
                        "LANDFALL_JAVA_OPTS",
                        "-Xmx64m -Xms32m -Xmn16m -XX:TieredStopAtLevel=1"),
                "sync",
                url(rabbit.port()),
                warehouse.database().url(),
                "--topic",
                "huge",
                "--target-table",
                "ods.m")) {
            Await.until("its neighbours have landed", () -> warehouse.count() == 2);
            sync.signal("TERM");
            sync.await().exits(0);
        }

        Path kept = home.resolve("oversized").resolve(Digest.of(huge));
        assertThat(kept).hasSize(huge.length());
        assertThat(warehouse.rejects())
                .singleElement()
                .asString()
                .contains("--max-message-size", kept.toString(), "huge");
        assertThat(channel.basicGet("huge", true)).isNull();
    }

    @Test
    void queuesThatAreSpeltAlikeAsTablesKeepOneEachInWhateverOrderTheyAreNamed() throws Exception {
        TestDatabase target = warehouse.database();
        String second = "ods.q_" + OdsNames.suffixed("a_b", "a-b");
        publish(queue("a.b", "classic"), ids(1, 2));
        publish(queue("a-b", "classic"), ids(2, 3));
        try (Relayed sync = Relayed.of(url(rabbit.port()), target.url(), "topic=a.b,a-b", "name=q")) {
            sync.await("both have landed", () -> target.count("pg_tables where tablename like 'q_a_b%'") == 2);
        }
        publish("a-b", ids(3, 4));
        try (Relayed sync = Relayed.of(url(rabbit.port()), target.url(), "topic=a-b,a.b", "name=q")) {
            sync.await("the next has landed", () -> target.count(second) == 2);
        }

        assertThat(target.column("select id from ods.q_a_b")).containsExactly("1");
    }

    @Test
    void theManualsCommandLandsItsQueue() throws Exception {
        publish(queue("shown", "classic"), ids(1, 2));

        Shown.on("docs/amqp.md", "amqp://")
                .with("amqp:.*", url(rabbit.port()))
                .with("orders", "shown")
                .with("warehouse", warehouse.database().url())
                .runUntilRowsLand(warehouse.database(), "ods.orders", () -> {});

        assertThat(warehouse.database().column("select id from ods.orders")).containsExactly("1");
    }

    @Test
    void aMissingQueueIsNotCreatedAndAStreamIsRefused() throws Exception {
        assertThat(Outcome.of("sync", url(rabbit.port()), warehouse.database().url(), "--topic", "absent")
                        .exits(2)
                        .err())
                .contains("no queue 'absent'", "creates no queue");

        try (Relayed sync = warehouse.sync(url(rabbit.port()), "topic=" + queue("log", "stream"))) {
            sync.await("it reads", () -> sync.notices().contains("Reading log"));
            publish("log", ids(0, 1));
            assertThat(sync.awaitEnd().headline()).contains("log is a stream");
        }
    }

    @Test
    void connectsOverTlsAndTellsWhatIsRefused() throws Exception {
        String secure = url(SECURE_PORT).replace("amqp:", "amqps:");
        String authority = certificates.certificate().toString();
        publish(queue("secret", "classic"), ids(0, 1));
        try (Relayed sync = warehouse.sync(secure, "topic=secret", "tls-ca=" + authority)) {
            warehouse.await(sync, 1);
        }
        Leaks.assertNoneIn(warehouse.database());

        assertThat(LandfallProcess.run(
                                LandfallProcess.verbose(Map.of()), "connection", "test", secure, "--tls-ca", authority)
                        .exits(0)
                        .out())
                .contains("virtual host plant/a of RabbitMQ");
        assertThat(Outcome.of("connection", "test", secure).exits(2).out()).contains("TLS with the broker");
        assertThat(Outcome.of("connection", "test", secure.replace("127.0.0.1", "localhost"), "--tls-ca", authority)
                        .exits(2)
                        .out())
                .contains("TLS with the broker");
        assertThat(Outcome.of("connection", "test", url(rabbit.port()) + "x")
                        .exits(2)
                        .out())
                .contains("virtual host");
        assertThat(Outcome.of("connection", "test", url(rabbit.port()).replace(Leaks.IN_URL, Leaks.IN_URL + "x"))
                        .exits(2)
                        .out())
                .contains("refuses the login");
    }
}
