package dev.landfall.broker.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Envelope;
import dev.landfall.broker.MemoryCollector;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.testkit.StoredData;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredQueueTest {
    private static final String FIXTURE = "checkpoints/amqp.txt";
    private static final SourceName TABLE = new SourceName("amqp", new TablePath("", "orders"));

    private static QueueTable table(MemoryCollector collector) {
        return new QueueTable(TABLE, "", Options.NONE, collector);
    }

    private static List<Received> message(String body) {
        Delivery delivery =
                new Delivery(new Envelope(1, false, "", "eu"), new AMQP.BasicProperties(), body.getBytes(UTF_8));
        return List.of(new Received("eu", delivery, Instant.EPOCH));
    }

    @Test
    void aQueuesCheckpointOfFormat1TellsItsLastBatchItsQueuesAndItsColumns() throws IOException {
        if (StoredData.MAKE) {
            MemoryCollector made = new MemoryCollector();
            table(made).commit("first", message("{\"total\":1.5}"));
            StoredData.writeCheckpoints(FIXTURE, made.checkpoints());
        }
        MemoryCollector collector = new MemoryCollector(StoredData.readCheckpoints(FIXTURE));

        QueueTable table = table(collector);

        assertThat(table.has("first")).isTrue();
        assertThat(table.unacknowledged()).isEmpty();
        assertThat(QueueTable.queuesOf(TABLE, collector)).containsExactly("eu");
        table.commit("second", message("{\"note\":\"late\"}"));
        assertThat(collector.checkpoints().values()).singleElement().asString().contains("total", "note");
    }
}
