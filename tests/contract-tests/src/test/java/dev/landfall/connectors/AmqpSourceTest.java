package dev.landfall.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.landfall.contract.ChangeSourceContract;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestRabbit;
import java.io.IOException;
import java.util.Map;

class AmqpSourceTest extends ChangeSourceContract {
    @Override
    protected String url() throws IOException {
        return "amqp://%s:%s@127.0.0.1:%s"
                .formatted(TestRabbit.USER, Leaks.IN_URL, Servers.rabbit().port());
    }

    @Override
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", source, "topic", table);
    }

    @Override
    protected Delivery delivery() {
        return Delivery.AT_LEAST_ONCE;
    }

    @Override
    protected void create(String source, SampleTable table) throws Exception {
        send(source, table.with());
    }

    @Override
    protected void send(String source, SampleTable table) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(source);
        try (Connection connection = factory.newConnection();
                Channel channel = connection.createChannel()) {
            channel.queueDeclare(table.name(), true, false, false, null);
            channel.confirmSelect();
            for (String line : JsonRows.lines(table)) {
                channel.basicPublish("", table.name(), null, line.getBytes(UTF_8));
            }
            channel.waitForConfirmsOrDie();
        }
    }
}
