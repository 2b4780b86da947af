package dev.landfall.streaming.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.wire.WireFormat;
import dev.landfall.testkit.StoredData;
import dev.landfall.testkit.kafka.TestBroker;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** The fixture has a line for each record of a source's checkpoint topic: its key, a tab, and its value. */
class StoredCheckpointsTest {
    private static final String FIXTURE = "kafka-checkpoints.txt";
    private static final String TOPIC_ID = "<the id of the rows' topic>";
    private static final String LARGE = "7".repeat(300_000);

    private final Broker broker = KafkaCollectorTest.broker();

    private String idOf(Destination destination) {
        return broker.describe(destination.topic()).topicId().toString();
    }

    private void make() throws IOException {
        Destination made = new Destination("made", "made", 2, WireFormat.LANDFALL);
        try (KafkaCollector collector = KafkaCollectorTest.open(made)) {
            Stream.of("first", "second").map(KafkaCollectorTest::nothingOf).forEach(collector::send);
            collector.commit("read", LARGE);
        }
        StringBuilder lines = new StringBuilder();
        new TreeMap<>(new CheckpointTopic(broker, made.checkpoints()).read())
                .forEach((key, value) -> lines.append(key.replace(idOf(made), TOPIC_ID) + "\t" + value + "\n"));
        StoredData.write(FIXTURE, lines.toString());
    }

    @Test
    void aSourceGoesOnFromCheckpointsOfFormat1AndItsTablesKeepTheirPartitions() throws Exception {
        if (StoredData.MAKE) {
            make();
        }
        Destination stored = new Destination("stored", "stored", 2, WireFormat.LANDFALL);
        KafkaCollectorTest.open(stored).close();
        try (KafkaProducer<String, String> producer =
                new KafkaProducer<>(TestBroker.shared().settings(), new StringSerializer(), new StringSerializer())) {
            for (String line : StoredData.read(FIXTURE)
                    .replace(TOPIC_ID, idOf(stored))
                    .lines()
                    .toList()) {
                String[] record = line.split("\t", 2);
                producer.send(new ProducerRecord<>("stored.landfall-checkpoints", record[0], record[1]))
                        .get();
            }
        }

        try (KafkaCollector collector = KafkaCollectorTest.open(stored)) {
            assertThat(collector.checkpoint("read").map(LARGE::equals)).contains(true);
            collector.send(KafkaCollectorTest.nothingOf("second"));
            collector.commit("read", "more");
        }

        try (Admin admin = TestBroker.shared().admin()) {
            TopicPartition ofFirst = new TopicPartition("stored", 0);
            assertThat(admin.listOffsets(Map.of(ofFirst, OffsetSpec.latest()))
                            .partitionResult(ofFirst)
                            .get()
                            .offset())
                    .as("the records in the other table's partition")
                    .isZero();
        }
    }
}
