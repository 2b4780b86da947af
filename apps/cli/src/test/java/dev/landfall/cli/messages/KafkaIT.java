package dev.landfall.cli.messages;

import static dev.landfall.cli.messages.TestKafka.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.cli.support.Shown;
import dev.landfall.core.name.OdsNames;
import dev.landfall.core.row.RowCounts;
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
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaIT {
    private static final byte[] AVRO = {0, 0, 0, 0, 7, 2, 4};

    private static TestKafka kafka;

    private final Warehouse warehouse = new Warehouse();

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        kafka = new TestKafka(folder);
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    private static String id(int id) {
        return "{\"id\":" + id + "}";
    }

    private static String[] ids(int from, int to) {
        return IntStream.range(from, to).mapToObj(KafkaIT::id).toArray(String[]::new);
    }

    /** Runs a sync until the table has so many rows. */
    private SyncReport land(long rows, String... options) {
        try (Relayed sync = warehouse.sync(kafka.url(), options)) {
            warehouse.await(sync, rows);
            return sync.stop();
        }
    }

    private List<String> rejects(String column) {
        return warehouse.database().column("select " + column + " from _landfall.rejects order by id");
    }

    @Test
    void badMessagesAreRejectsWithTheirBytesAndOffsetsAndANullValueIsSkipped() throws Exception {
        String topic = kafka.topic("mixed", 1);
        kafka.send(topic, id(1), "{oops", null, "{\"id\":2,\"v\":\"a\\u0000b\"}");
        ProducerRecord<String, byte[]> labelled = record(topic, 0, "k\0", "{\"id\":3,\"v\":\"new\"}");
        labelled.headers()
                .add("a", "1".getBytes(UTF_8))
                .add("b", new byte[] {-1})
                .add("a", null);
        kafka.send(Stream.of(new ProducerRecord<>(topic, 0, null, AVRO), record(topic, 0, "gone", null), labelled));

        SyncReport report = land(2, "topic=mixed");

        assertThat(report.total()).isEqualTo(new RowCounts(6, 2, 4, 0, 0));
        assertThat(warehouse.rows("id, v, _topic, _partition, _offset, _key, _headers, _sent_at <= _received_at"))
                .containsExactly(
                        "1||mixed|0|0|||t", "3|new|mixed|0|6|\\x6b00|{\"a\":[\"1\",null],\"b\":\"\\\\xff\"}|t");
        assertThat(rejects("reason || convert_from(row_json, 'UTF8')"))
                .satisfiesExactlyInAnyOrder(
                        reject -> assertThat(reject).contains("{oops", "\"_offset\":\"1\""),
                        reject -> assertThat(reject).contains("a\\u0000b", "\"_offset\":\"3\""),
                        reject -> assertThat(reject).contains("Avro", "\"_offset\":\"4\""),
                        reject -> assertThat(reject).contains("null value", "\"_key\":\"gone\""));
    }

    @Test
    void withAKeyTheLastMessageHoldsAndANewFieldBecomesAColumnOnMariadbToo() throws Exception {
        String topic = kafka.topic("states", 1);
        TestDatabase target = TestServer.mariadb().newDatabase("messages");
        kafka.send(Stream.of(record(topic, 0, "a", id(1)), record(topic, 0, "b", id(2)), record(topic, 0, "a", id(3))));
        try (Relayed sync = Relayed.of(kafka.url(), target.url(), "topic=states", "key=_key")) {
            sync.await("the table is there", () -> sync.notices().contains("has been created"));
            kafka.send(Stream.of(record(topic, 0, "b", "{\"id\":4,\"on\":true}")));
            sync.await("the change has landed", () -> target.count("kafka_states where id = 4") == 1);
        }
        assertThat(target.column("select concat_ws('|', _key, id, `on`) from kafka_states order by _key"))
                .containsExactly("a|3", "b|4|1");
    }

    @Test
    void aTopicOfAvroIsRefusedByNameAndSoIsOneThatDoesNotExist() throws Exception {
        kafka.send(Stream.of(new ProducerRecord<>(kafka.topic("readings", 1), 0, null, AVRO)));

        assertThat(Outcome.of("sync", kafka.url(), warehouse.database().url(), "--topic", "readings")
                        .exits(2)
                        .err())
                .contains("it is Avro");
        assertThat(Outcome.of("sync", kafka.url(), warehouse.database().url(), "--topic", "reading")
                        .exits(2)
                        .err())
                .contains("no topic reading. Did you mean readings?");
    }

    @Test
    void csvLinesLandAndAbortedTransactionsDoNot() throws Exception {
        String topic = kafka.topic("lines", 1);
        try (KafkaProducer<String, byte[]> producer =
                kafka.producer(Map.of("transactional.id", "lines", "compression.type", "zstd"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(record(topic, 0, null, "1,never")).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(record(topic, 0, null, "2,\"a,b\"")).get();
            producer.commitTransaction();
        }

        land(1, "topic=lines", "format=csv", "columns=id,note");

        assertThat(warehouse.rows("id, note")).containsExactly("2|a,b");
    }

    private static ProducerRecord<String, byte[]> change(String operation, int id, String note) {
        String columns =
                "{\"type\":\"struct\",\"optional\":true,\"field\":\"%s\",\"fields\":[{\"type\":\"int32\",\"field\":\"id\"},{\"type\":\"string\",\"optional\":true,\"field\":\"note\"}]}";
        String row = "{\"id\":%s,\"note\":\"%s\"}".formatted(id, note);
        boolean delete = operation.equals("d");
        return record(
                "shop.public.orders",
                0,
                "{\"schema\":{\"type\":\"struct\",\"fields\":[{\"type\":\"int32\",\"field\":\"id\"}]},\"payload\":"
                        + id(id) + "}",
                operation.isEmpty()
                        ? null
                        : """
                {"schema":{"type":"struct","fields":[%s,%s,{"type":"string","field":"op"},{"type":"struct","field":"source","fields":[]}]},
                 "payload":{"before":%s,"after":%s,"op":"%s","source":{}}}""".formatted(
                                        columns.formatted("before"),
                                        columns.formatted("after"),
                                        delete ? row : null,
                                        delete ? null : row,
                                        operation));
    }

    @Test
    void debeziumsChangesApplyAndWhatIsNoChangeIsKeptApart() throws Exception {
        String topic = kafka.topic("shop.public.orders", 1);
        kafka.send(topic, "{oops");
        kafka.send(Stream.of(change("c", 1, "one"), change("c", 2, "two"), change("u", 1, "first")));
        land(2, "topic=shop.*");
        kafka.send(topic, id(9));
        kafka.send(
                Stream.of(change("d", 2, "two"), change("", 2, ""), change("c", 3, "three"), change("c", 4, "four")));

        assertThat(land(3, "topic=shop.*").exitCode()).isZero();

        assertThat(warehouse.rows("id, note, _offset")).containsExactlyInAnyOrder("1|first|3", "3|three|7", "4|four|8");
        assertThat(Outcome.of(
                                "rejects",
                                "list",
                                "--table",
                                "unreadable",
                                "--target",
                                warehouse.database().url())
                        .out())
                .contains("offset=0", "offset=4", "2 rejects");
    }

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
