package dev.landfall.connectors;

import dev.landfall.contract.ChangeSourceContract;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.testkit.kafka.TestBroker;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

class KafkaSourceTest extends ChangeSourceContract {
    @Override
    protected String url() {
        return "kafka://" + TestBroker.shared().address();
    }

    @Override
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", source, "topic", table);
    }

    private static Map<String, Object> settings(String source) {
        return Map.of("bootstrap.servers", URI.create(source).getAuthority(), "enable.metrics.push", false);
    }

    @Override
    protected void create(String source, SampleTable table) throws Exception {
        try (Admin admin = Admin.create(settings(source))) {
            admin.createTopics(List.of(new NewTopic(table.name(), 1, (short) 1)))
                    .all()
                    .get();
        }
    }

    @Override
    protected void send(String source, SampleTable table) throws Exception {
        try (var producer = new KafkaProducer<>(settings(source), new StringSerializer(), new StringSerializer())) {
            for (String line : JsonRows.lines(table)) {
                producer.send(new ProducerRecord<>(table.name(), line)).get();
            }
        }
    }
}
