package dev.landfall.broker.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.broker.MemoryCollector;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class TopicTableTest {

    @Test
    void rowsThatOutgrowTheirMessagesAreCommittedWithinAPollWithTheirOffset() {
        TopicTable table = new TopicTable(
                new SourceName("kafka", new TablePath("", "t")),
                "",
                Options.NONE,
                new MemoryCollector(),
                new MemoryCollector());
        table.begin("t", "id");
        // Each of a message's rows repeats its key.
        byte[] key = "k".repeat(500).getBytes(UTF_8);
        byte[] value = ("[" + "1,".repeat(19_999) + "1]").getBytes(UTF_8);
        List<Committer.Commit> commits = new ArrayList<>();

        table.add(
                new TopicPartition("t", 0),
                IntStream.range(0, 7)
                        .mapToObj(offset -> new ConsumerRecord<>("t", 0, offset, key, value))
                        .toList(),
                () -> commits.add(table.takeCommit().orElseThrow()));

        assertThat(commits).singleElement().satisfies(commit -> {
            int messages = commit.rows().stream()
                            .mapToInt(changeBatch -> changeBatch.rows().size())
                            .sum()
                    / 20_000;
            assertThat(messages).isBetween(1, 6);
            assertThat(commit.checkpoint()).contains("{\"0\":" + messages + "}");
        });
        assertThat(table.takeCommit().orElseThrow().checkpoint()).contains("{\"0\":7}");
    }
}
