package dev.landfall.streaming.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.engine.sink.StreamRecord;
import dev.landfall.messages.Heartbeat;
import dev.landfall.streaming.app.AppHealth;
import dev.landfall.streaming.app.Broker;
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

class KafkaCollectorTest {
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

    private static KafkaCollector open() {
        return open(new Destination("files", "files", 1, WireFormat.LANDFALL));
    }

    static KafkaCollector open(Destination destination) {
        KafkaCollector collector =
                new KafkaCollector(broker(), destination, new SourceMeters(new SimpleMeterRegistry(), new AppHealth()));
        collector.open(UUID.randomUUID().toString(), false);
        return collector;
    }

    @Test
    void aCheckpointLargerThanARecordOutlastsItsOutletAndCanShrinkAgain() {
        String large = IntStream.range(0, 300_000).mapToObj(file -> "€" + file).collect(joining(","));
        try (KafkaCollector collector = open()) {
            collector.commit("seen", large);
        }
        try (KafkaCollector collector = open()) {
            assertThat(collector.checkpoint("seen").orElseThrow().equals(large)).isTrue();
            collector.commit("seen", "few");
            assertThat(collector.checkpoint("seen")).contains("few");
        }
        try (KafkaCollector collector = open()) {
            assertThat(collector.checkpoint("seen")).contains("few");
        }
    }

    @Test
    void aHeartbeatNamesThePolledTablesAndCommitsNoRowAheadOfItsCheckpoint() {
        Instant asOf = Instant.ofEpochMilli(1_800_000_000_000L);
        try (KafkaCollector collector = open()) {
            Stream.of("kept", "failed").forEach(table -> collector.send(nothingOf(table)));
            collector.commit("read", "1");
            collector.send(nothingOf("kept"));
            collector.heartbeat(asOf.minusSeconds(1), table -> true);
            collector.abort();
        }
        try (KafkaCollector collector = open()) {
            collector.heartbeat(asOf, "shop.kept"::equals);
            collector.heartbeat(asOf.plusSeconds(1), "shop.kept"::equals);
            collector.send(nothingOf("kept"));
            collector.commit("read", "2");
        }

        Map<String, Object> settings = TestBroker.shared().settings();
        settings.put("isolation.level", "read_committed");
        List<StreamRecord> read = new ArrayList<>();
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
        assertThat(read.stream().map(message -> message instanceof StreamRecord.Alive alive ? alive.heartbeat() : null))
                .containsExactly(null, null, new Heartbeat(asOf, Set.of(Heartbeat.mark("shop.kept"))), null);
    }

    static ChangeBatch nothingOf(String table) {
        TableSchema schema = new TableSchema(
                new TablePath("", table), List.of(Column.of("id", DataType.of(TypeKind.TEXT))), List.of(), null);
        return ChangeBatch.mark(
                new BatchHeader(
                        new SourceName("shop", schema.path()),
                        "test",
                        schema,
                        BatchHeader.Effect.ROWS,
                        null,
                        null,
                        false),
                ChangeBatch.Piece.WHOLE);
    }
}
