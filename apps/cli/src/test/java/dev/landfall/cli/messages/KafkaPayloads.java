package dev.landfall.cli.messages;

import static dev.landfall.cli.messages.TestKafka.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** What becomes of each kind of message. {@link KafkaIT} runs these, so that one broker serves all. */
abstract class KafkaPayloads extends KafkaFixture {
    private static final byte[] AVRO = {0, 0, 0, 0, 7, 2, 4};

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
        assertThat(warehouse.rejects())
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

    @Test
    void aMessagePastTheLimitIsSetAsideWholeWhetherOrNotItIsItsTopicsFirst() throws Exception {
        String large = "{\"note\":\"" + "x".repeat(2000) + "\"}";
        kafka.send(kafka.topic("large", 1), large, id(1), large, id(2));

        land(2, "topic=large", "max-message-size=1kB");

        Path kept = Home.path().resolve("oversized").resolve(Digest.of(large));
        assertThat(warehouse.rows("id")).containsExactly("1", "2");
        assertThat(warehouse.rejects())
                .hasSize(2)
                .allSatisfy(reject -> assertThat(reject).contains(kept.toString()));
        assertThat(kept).hasContent(large);
        Files.delete(kept);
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
    void anUnwrappedChangeOfAKeyThatLacksALargeValueIsARejectAndNotANull() throws Exception {
        String topic = kafka.topic("unwrapped", 1);
        String key =
                "{\"schema\":{\"type\":\"struct\",\"fields\":[{\"type\":\"int32\",\"field\":\"id\"}]},\"payload\":%s}";
        String row = """
        {"schema":{"type":"struct","fields":[{"type":"int32","field":"id"},{"type":"string","field":"note"}]},
         "payload":{"id":%s,"note":"%s"}}""";
        ProducerRecord<String, byte[]> moved =
                record(topic, 0, key.formatted(id(1)), row.formatted(1, "__debezium_unavailable_value"));
        moved.headers().add("__debezium.oldkey", key.formatted(id(0)).getBytes(UTF_8));
        kafka.send(Stream.of(moved, record(topic, 0, key.formatted(id(2)), row.formatted(2, "two"))));

        land(1, "topic=" + topic);

        assertThat(warehouse.rows("id, note")).containsExactly("2|two");
        assertThat(warehouse.rejects()).singleElement().asString().contains("REPLICA IDENTITY");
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
}
