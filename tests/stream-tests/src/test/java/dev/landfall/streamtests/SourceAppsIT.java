package dev.landfall.streamtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.landfall.testkit.Parrot;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestMosquitto;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.kafka.TestBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The source apps that read no database. They share one topic and one sink, and each has tables of its own. */
class SourceAppsIT {
    private static final TestBroker BROKER = TestBroker.shared();
    private static final TestDatabase TARGET = TestServer.postgres().newDatabase("dw");
    private static final Rig RIG = new Rig(BROKER, TARGET, TARGET);

    @BeforeAll
    static void startTheSink() throws IOException {
        RIG.sink("ods-model-sync");
    }

    @AfterAll
    static void endTheAppsAndSearchForSecrets() throws Exception {
        RIG.close();
        RIG.assertStoresNoSecret();
    }

    /** A kill might leave a transaction open, behind which the sink would see nothing of the next test. */
    private static void stop(App source) throws Exception {
        source.signal("TERM");
        assertThat(source.awaitExit()).isZero();
    }

    private static void awaitOpenRejects(String table, int count) {
        RIG.await(
                "select count(*) from _landfall.rejects r join _landfall.loads l on l.id = r.load_id"
                        + " where r.state = 'open' and l.target_table = '" + table + "'",
                Integer.toString(count));
    }

    @Test
    void anApisChangesReachTheirTable() throws Exception {
        HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        api.createContext("/tickets", exchange -> {
            try (exchange) {
                String records = switch (String.valueOf(exchange.getRequestURI().getQuery())) {
                    case "null" -> "[{'id':1,'version':10,'state':'new'},{'id':2,'version':20,'state':'new'}]";
                    case "since=19" -> "[{'id':1,'version':30,'state':'paid','note':'late'}]";
                    default -> "[]";
                };
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(records.replace('\'', '"').getBytes(UTF_8));
            }
        });
        api.start();
        try {
            App source = RIG.source(
                    "api-source",
                    "--source=http://127.0.0.1:" + api.getAddress().getPort() + "/tickets",
                    "--key=id",
                    "--cursor=version",
                    "--cursor-param=since",
                    "--source-password-env=SECRET",
                    "--logging.level.root=trace",
                    "--interval=300ms");
            RIG.await("select concat_ws('|', id, state, note) from ods.tickets order by id", "1|paid|late", "2|new");
            source.assertShowsNoSecret();
            stop(source);
        } finally {
            api.stop(0);
        }
    }

    @Test
    void filesLandOnceThoughTheSourceIsKilledAndAChangedOneReplacesItsRows(@TempDir Path drop) throws Exception {
        String[] options = {"--source=" + drop, "--interval=200ms", "--settle=300ms"};
        String query = "select concat_ws('|', id, note, _file_date) from ods.orders order by id";
        App first = RIG.source("file-source", options);
        Files.writeString(drop.resolve("orders_20260101.csv"), "id\n1\n2\n");
        Files.writeString(drop.resolve("orders_20260102.csv"), "id;note\n3;new\n4\n5;x\n");
        Files.writeString(drop.resolve("app.log"), "one\n");
        RIG.await(query, "1|2026-01-01", "2|2026-01-01", "3|new|2026-01-02", "5|x|2026-01-02");
        RIG.await("select line from ods.app", "one");
        awaitOpenRejects("orders", 1);

        first.kill();
        Files.writeString(drop.resolve("orders_20260102.csv"), "id;note\n4;mended\n");
        Files.writeString(drop.resolve("app.log"), "two\n", StandardOpenOption.APPEND);
        App second = RIG.source("file-source", options);

        RIG.await(query, "1|2026-01-01", "2|2026-01-01", "4|mended|2026-01-02");
        RIG.await("select line from ods.app order by _source_line", "one", "two");
        awaitOpenRejects("orders", 0);
        stop(second);
    }

    @ParameterizedTest
    @CsvSource({"jdbc-reader, source", "ods-model-sync, target"})
    void aServerThatQuotesThePasswordIsNotQuotedInTheMostVerboseLog(String name, String end) throws Exception {
        try (Parrot parrot = new Parrot("postgresql");
                Rig rig = new Rig(BROKER, TARGET, TARGET)) {
            App app = rig.source(
                    name,
                    "--%s=postgresql://me@127.0.0.1:%s/shop".formatted(end, parrot.port()),
                    "--" + end + "-password-env=SECRET",
                    "--spring.cloud.stream.bindings.input.destination=" + rig.topic,
                    "--spring.cloud.stream.bindings.input.group=" + rig.topic,
                    "--logging.level.root=trace");

            app.awaitLog("No login with ***");
        }
    }

    @Test
    void aTopicOfPlainJsonReachesItsTableOnceThoughTheSourceIsKilled() throws Exception {
        try (KafkaProducer<String, String> producer =
                new KafkaProducer<>(BROKER.settings(), new StringSerializer(), new StringSerializer())) {
            String[] options = {"--source=kafka://" + BROKER.address(), "--topic=web.clicks"};
            producer.send(new ProducerRecord<>("web.clicks", "{\"id\":1}")).get();
            App first = RIG.source("broker-source", options);
            RIG.await("select id from ods.kafka_web_clicks", "1");
            first.kill();

            producer.send(new ProducerRecord<>("web.clicks", "{oops")).get();
            producer.send(new ProducerRecord<>("web.clicks", "{\"id\":2,\"page\":\"cart\"}"))
                    .get();
            // The column keeps the type that the first instance inferred.
            producer.send(new ProducerRecord<>("web.clicks", "{\"id\":\"n/a\"}"))
                    .get();
            App second = RIG.source("broker-source", options);

            RIG.await("select concat(id, page, _offset) from ods.kafka_web_clicks order by id", "10", "2cart2");
            RIG.await("select backlog from _landfall.flows where target_table = 'kafka_web_clicks'", "0");
            assertThat(RIG.landfall("status")).contains("ROWS/S", "0 messages");
            awaitOpenRejects("kafka_web_clicks", 2);
            stop(second);
        }
    }

    @Test
    void mqttAndSyslogReachTheirTablesAndSigtermLosesNothing(@TempDir Path folder) throws Exception {
        int port = TestServer.freePort();
        try (TestMosquitto mosquitto = new TestMosquitto(folder)) {
            App syslog = RIG.source("syslog-source", "--source=syslog+tcp://127.0.0.1:" + port);
            App mqtt = RIG.source(
                    "mqtt-source",
                    "--source=" + mosquitto.url().replace("//", "//me@"),
                    "--source-password-env=SECRET",
                    "--logging.level.root=trace",
                    "--topic=plant/+line",
                    "--format=json");

            mqtt.awaitLog("Subscribed to plant/+");
            mosquitto.publish("plant/7", 1, Stream.of("{\"id\":1}", "{oops", "{\"id\":2,\"note\":\"new\"}"));
            syslog.awaitLog("Listening on");
            try (Socket sender = new Socket(InetAddress.getLoopbackAddress(), port)) {
                sender.getOutputStream()
                        .write("<11>1 - web1 shop - - [a b=\"c\"] failed\n<11>1 - web1 shop - - - unfinished"
                                .getBytes(UTF_8));
                stop(syslog);
            }

            RIG.await("select concat_ws('|', id, note, line) from ods.mqtt_plant order by id", "1|7", "2|new|7");
            awaitOpenRejects("mqtt_plant", 1);
            RIG.await(
                    "select concat_ws('|', severity_name, message, structured_data) from ods.syslog_messages order by message",
                    "err|failed|{\"a\": {\"b\": \"c\"}}",
                    "err|unfinished");
            mqtt.assertShowsNoSecret();
            stop(mqtt);
        }
    }
}
