package dev.landfall.broker.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.broker.MemoryCollector;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.testkit.StoredData;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class StoredTopicTest {
    private static final String FIXTURE = "checkpoints/kafka.txt";

    private static TopicTable table(MemoryCollector collector) {
        return new TopicTable(
                new SourceName("kafka", new TablePath("", "orders")), "", Options.NONE, collector, collector);
    }

    private static Committer.Commit take(TopicTable table, long offset, String message) {
        table.add(
                new TopicPartition("orders", 2),
                List.of(new ConsumerRecord<>("orders", 2, offset, null, message.getBytes(UTF_8))),
                () -> {});
        return table.takeCommit().orElseThrow();
    }

    @Test
    void aTopicGoesOnFromItsOffsetsOfFormat1WithTheTypesThatItHad() throws IOException {
        if (StoredData.MAKE) {
            TopicTable made = table(new MemoryCollector());
            made.begin("orders", "the-topics-id");
            Committer.Commit commit = take(made, 41, "{\"total\":\"free\"}");
            StoredData.writeCheckpoints(FIXTURE, Map.of(commit.name(), commit.checkpoint()));
        }

        TopicTable table = table(new MemoryCollector(StoredData.readCheckpoints(FIXTURE)));

        assertThat(table.position("orders"))
                .isEqualTo(new TopicPosition("the-topics-id", Map.of(2, 42L), Payload.PLAIN));
        assertThat(take(table, 42, "{\"total\":5}")
                        .rows()
                        .get(0)
                        .header()
                        .schema()
                        .columns())
                .filteredOn(column -> column.name().equals("total"))
                .map(column -> column.type().kind())
                .containsExactly(TypeKind.TEXT);
    }
}
