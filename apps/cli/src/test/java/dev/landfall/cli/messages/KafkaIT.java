package dev.landfall.cli.messages;

import static dev.landfall.cli.messages.TestKafka.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.cli.support.Shown;
import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaIT extends KafkaFixture {
    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        kafka = new TestKafka(folder);
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    @Nested
    class Payloads extends KafkaPayloads {}

    @Test
    void newTopicsAndPartitionsAreReadFromTheirStartsEvenUnderStartFromLatest() throws Exception {
        kafka.send(kafka.topic("plant-a", 1), id(1));
        TestDatabase target = warehouse.database();
        BooleanSupplier bothTables = () -> target.count("pg_tables where tablename like 'kafka\\_plant\\__'") == 2;
        try (Relayed sync = Relayed.of(kafka.url(), target.url(), "topic=plant-*", "start-from=latest")) {
            sync.await("it reads", () -> sync.notices().contains("Reading plant-a"));
            kafka.admin
                    .createPartitions(Map.of("plant-a", NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            kafka.send(kafka.topic("plant-b", 1), id(3));
            kafka.send(Stream.of(record("plant-a", 1, null, id(2))));
            sync.await("both have landed", bothTables);
        }
        kafka.send("plant-a", id(4));
        try (Relayed sync = Relayed.of(kafka.url(), target.url(), "topic=plant-*", "start-from=latest")) {
            sync.await("what came meanwhile has landed", () -> target.count("ods.kafka_plant_a") == 2);
        }
        assertThat(target.column("select id from ods.kafka_plant_a order by id"))
                .containsExactly("2", "4");
        assertThat(target.column("select id from ods.kafka_plant_b")).containsExactly("3");
    }

    @Test
    void topicsThatAreSpeltAlikeAsTablesKeepOneEachWhicheverAreRead() throws Exception {
        TestDatabase target = warehouse.database();
        String second = "ods.kafka_" + OdsNames.suffixed("web_log", "web.log");
        kafka.send(kafka.topic("web-log", 1), id(1));
        kafka.send(kafka.topic("web.log", 1), id(2));
        try (Relayed sync = Relayed.of(kafka.url(), target.url(), "topic=web?log", "name=kafka")) {
            sync.await("both have landed", () -> target.count("pg_tables where tablename like 'kafka_web_log%'") == 2);
        }
        kafka.send("web.log", id(3));
        try (Relayed sync = Relayed.of(kafka.url(), target.url(), "topic=web.log", "name=kafka")) {
            sync.await("the next has landed", () -> target.count(second) == 2);
        }

        assertThat(target.column("select id from ods.kafka_web_log")).containsExactly("1");
    }

    @Test
    void theManualsCommandLandsItsTopic() throws Exception {
        kafka.send(kafka.topic("clicks", 1), id(1));

        Shown.on("docs/kafka.md", "kafka://")
                .with("kafka:.*", kafka.url())
                .with("warehouse", warehouse.database().url())
                .runUntilRowsLand(warehouse.database(), "ods.clicks", () -> {});

        assertThat(warehouse.database().column("select id from ods.clicks")).containsExactly("1");
    }

    @Test
    void startFromTakesATimeOrAnOffset() throws Exception {
        String topic = kafka.topic("timed", 1);
        Instant first = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(60);
        kafka.send(IntStream.range(0, 3)
                .mapToObj(id -> new ProducerRecord<>(
                        topic, 0, first.plusSeconds(id).toEpochMilli(), null, id(id).getBytes(UTF_8))));

        land(1, "topic=timed", "start-from=" + first.plusSeconds(2));
        land(3, "topic=timed", "start-from=1");

        assertThat(warehouse.rows("id")).containsExactly("2", "1", "2");
    }

    @Test
    void lostMessagesAndARecreatedTopicStopTheJobUntilTheGapIsAccepted() throws Exception {
        String topic = kafka.topic("gaps", 2);
        kafka.send(Stream.of(record(topic, 0, null, id(0)), record(topic, 1, null, id(100))));
        land(2, "topic=gaps");
        kafka.send(topic, ids(1, 4));
        kafka.admin
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
                .all()
                .get();

        SyncReport stopped = warehouse.sync(kafka.url(), "topic=gaps").awaitEnd();
        assertThat(stopped.exitCode()).isEqualTo(1);
        assertThat(stopped.headline()).contains("gaps-0 was read up to offset 1, and now starts at 3", "--accept-gap");
        land(3, "topic=gaps", "accept-gap=true");

        kafka.admin.deleteTopics(List.of(topic)).all().get();
        kafka.send(kafka.topic(topic, 1), ids(10, 16));
        assertThat(warehouse.sync(kafka.url(), "topic=gaps").awaitEnd().headline())
                .contains("deleted and made again", "--accept-gap");
        land(9, "topic=gaps", "accept-gap=true");

        assertThat(warehouse.rows("id")).containsExactlyInAnyOrder("0", "100", "3", "10", "11", "12", "13", "14", "15");
    }

    @Test
    void anOutageOfTheTargetLosesNothingAndRaisesOneAlarm() throws Exception {
        kafka.send(kafka.topic("outage", 1), id(0));
        try (TestServer server = TestServer.newPostgres()) {
            Warehouse own = new Warehouse(server.newDatabase("outage"));
            try (Relayed sync = own.sync(kafka.url(), "topic=outage")) {
                own.await(sync, 1);
                server.stop();
                kafka.send("outage", ids(1, 101));
                sync.await("the outage is told of", () -> !sync.alarms().isEmpty());
                server.start();
                own.await(sync, 101);

                assertThat(sync.stop().total()).isEqualTo(new RowCounts(101, 101, 0, 0, 0));
                assertThat(sync.alarms()).hasSize(1);
                assertThat(own.rows("id")).doesNotHaveDuplicates().hasSize(101);
            }
        }
    }

    @Test
    void killedInMidStreamItLandsEachMessageOnceAndSigtermExitsWithZero() throws Exception {
        String topic = kafka.topic("crash", 3);
        kafka.send(topic, id(0));
        try (LandfallProcess first = warehouse.process(kafka.url(), "--topic", topic)) {
            Await.until("the table is there", () -> warehouse.count() == 1);
            assertThat(Outcome.of(
                                    "sync",
                                    kafka.url(),
                                    warehouse.database().url(),
                                    "--target-table",
                                    "ods.m",
                                    "--topic",
                                    topic)
                            .exits(4)
                            .err())
                    .contains("process " + first.pid());
            try (java.sql.Connection held = warehouse.block()) {
                kafka.send(IntStream.range(1, 20_000).mapToObj(id -> record(topic, id % 3, null, id(id))));
                warehouse.awaitBlocked();
                first.kill();
            }
        }
        try (LandfallProcess second = warehouse.process(kafka.url(), "--topic", topic)) {
            kafka.send(IntStream.range(0, 3).mapToObj(partition -> record(topic, partition, null, id(-1 - partition))));
            Await.until("each partition's last has landed", () -> warehouse.count("id < 0") == 3);
            second.signal("TERM");

            assertThat(second.await().exits(0).json().get("status").asString()).isEqualTo("done");
        }
        assertThat(warehouse.database().rows("select count(*), count(distinct id) from ods.m"))
                .containsExactly(List.of("20003", "20003"));
    }

    @Test
    void logsInByScramOrPlainOverTlsAndShowsNoPassword(@TempDir Path folder) throws Exception {
        kafka.send(kafka.topic("secret", 1), id(1));
        String address = "@127.0.0.1:" + kafka.securePort;
        String authority = kafka.certificates.certificate().toString();
        Path password = Files.writeString(folder.resolve("password"), TestKafka.PASSWORD);
        try (Relayed sync = warehouse.sync(
                "kafkas://loader" + address,
                "topic=secret",
                "tls-ca=" + authority,
                "source-password-file=" + password)) {
            warehouse.await(sync, 1);
        }
        Leaks.assertNoneIn(warehouse.database());
        assertThat(LandfallProcess.run(
                                LandfallProcess.verbose(Map.of()),
                                "connection",
                                "test",
                                "kafkas://loader:" + Leaks.IN_URL + address,
                                "--tls-ca",
                                authority)
                        .exits(0)
                        .err())
                .contains("TRACE org.apache.kafka");

        assertThat(Outcome.of(
                                "connection",
                                "test",
                                "kafkas://loader:plain-secret" + address + "?sasl=plain",
                                "--tls-ca",
                                authority)
                        .exits(0)
                        .out())
                .contains("lists");
        Outcome refused = Outcome.of(
                        "sync",
                        "kafkas://loader:x" + Leaks.IN_URL + address,
                        warehouse.database().url(),
                        "--topic",
                        "secret",
                        "--tls-ca",
                        authority)
                .exits(2);
        assertThat(refused.err()).contains("Check the user, the password");
        assertThat(Outcome.of("connection", "test", "kafkas://loader:plain-secret" + address + "?sasl=plain")
                        .exits(2)
                        .out())
                .contains("TLS with Kafka", "--tls-ca");
    }
}
