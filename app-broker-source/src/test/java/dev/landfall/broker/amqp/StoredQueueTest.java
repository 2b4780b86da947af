package dev.landfall.broker.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Envelope;
import dev.landfall.broker.MemoryOutlet;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.testkit.StoredData;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredQueueTest {
    private static final String FIXTURE = "checkpoints/amqp.txt";
    private static final SourceName TABLE = new SourceName("amqp", new TablePath("", "orders"));

    private static QueueTable table(MemoryOutlet outlet) {
        return new QueueTable(TABLE, "", Options.of(SyncOptions.ALL, Map.of()), outlet);
    }

    private static List<Received> message(String body) {
        Delivery delivery =
                new Delivery(new Envelope(1, false, "", "eu"), new AMQP.BasicProperties(), body.getBytes(UTF_8));
        return List.of(new Received("eu", delivery, Instant.EPOCH));
    }

    @Test
    void aQueuesCheckpointOfFormat1TellsItsLastBatchItsQueuesAndItsColumns() throws IOException {
        if (StoredData.MAKE) {
            MemoryOutlet made = new MemoryOutlet();
            table(made).commit("first", message("{\"total\":1.5}"));
            StoredData.writeCheckpoints(FIXTURE, made.checkpoints());
        }
        MemoryOutlet outlet = new MemoryOutlet(StoredData.readCheckpoints(FIXTURE));

        QueueTable table = table(outlet);

        assertThat(table.has("first")).isTrue();
        assertThat(table.unacknowledged()).isEmpty();
        assertThat(QueueTable.queuesOf(TABLE, outlet)).containsExactly("eu");
        table.commit("second", message("{\"note\":\"late\"}"));
        assertThat(outlet.checkpoints().values()).singleElement().asString().contains("total", "note");
    }
}
