package dev.landfall.streaming.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.land.Delivery;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.Heartbeat;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.app.Condition;
import dev.landfall.streaming.wire.PartitionReader;
import dev.landfall.streaming.wire.WireFormat;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.kafka.TestBroker;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class KafkaOutletTest {
    static Broker broker() {
        StandardEnvironment environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource(
                        "test",
                        Map.of(
                                "spring.cloud.stream.kafka.binder.brokers",
                                TestBroker.shared().address(),
                                "spring.kafka.properties.enable.metrics.push",
                                "false")));
        return new Broker(environment, new DefaultListableBeanFactory());
    }

    private static KafkaOutlet open() {
        return open(new Destination("files", "files", 1, WireFormat.LANDFALL));
    }

    static KafkaOutlet open(Destination destination) {
        KafkaOutlet outlet =
                new KafkaOutlet(broker(), destination, new SourceMeters(new SimpleMeterRegistry(), new Condition()));
        outlet.open(UUID.randomUUID().toString(), false);
        return outlet;
    }

    @Test
    void aCheckpointLargerThanARecordOutlastsItsOutletAndCanShrinkAgain() {
        String large = IntStream.range(0, 300_000).mapToObj(file -> "€" + file).collect(joining(","));
        try (KafkaOutlet outlet = open()) {
            outlet.commit("seen", large);
        }
        try (KafkaOutlet outlet = open()) {
            assertThat(outlet.checkpoint("seen").orElseThrow().equals(large)).isTrue();
            outlet.commit("seen", "few");
            assertThat(outlet.checkpoint("seen")).contains("few");
        }
        try (KafkaOutlet outlet = open()) {
            assertThat(outlet.checkpoint("seen")).contains("few");
        }
    }

    @Test
    void aHeartbeatNamesThePolledTablesAndCommitsNoRowAheadOfItsCheckpoint() {
        Instant asOf = Instant.ofEpochMilli(1_800_000_000_000L);
        try (KafkaOutlet outlet = open()) {
            Stream.of("kept", "failed").forEach(table -> outlet.send(nothingOf(table)));
            outlet.commit("read", "1");
            outlet.send(nothingOf("kept"));
            outlet.beat(asOf.minusSeconds(1), table -> true);
            outlet.abort();
        }
        try (KafkaOutlet outlet = open()) {
            outlet.beat(asOf, "shop.kept"::equals);
            outlet.beat(asOf.plusSeconds(1), "shop.kept"::equals);
            outlet.send(nothingOf("kept"));
            outlet.commit("read", "2");
        }

        Map<String, Object> settings = TestBroker.shared().settings();
        settings.put("isolation.level", "read_committed");
        List<Delivery> read = new ArrayList<>();
        PartitionReader reader = new PartitionReader("files", 0, "files-0");
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(new TopicPartition("files", 0)));
            consumer.seekToBeginning(consumer.assignment());
            Await.until("all has been read", () -> {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> reader.read(record.offset(), record.key(), record.value(), read::add));
                return read.size() >= 4;
            });
        }
        assertThat(read.stream().map(message -> message instanceof Delivery.Alive alive ? alive.heartbeat() : null))
                .containsExactly(null, null, new Heartbeat(asOf, Set.of(Heartbeat.mark("shop.kept"))), null);
    }

    static Arrival nothingOf(String table) {
        TableSchema schema = new TableSchema(
                new TablePath("", table), List.of(Column.of("id", DataType.of(TypeKind.TEXT))), List.of(), null);
        return Arrival.mark(
                new Heading(
                        new SourceName("shop", schema.path()), "test", schema, Heading.Effect.ROWS, null, null, false),
                Arrival.Piece.WHOLE);
    }
}
