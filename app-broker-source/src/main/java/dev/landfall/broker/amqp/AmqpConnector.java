package dev.landfall.broker.amqp;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.messages.MessageRows;
import java.util.List;
import java.util.stream.Stream;

/** Serves {@code amqp://} and {@code amqps://}, which are AMQP 0-9-1. */
public final class AmqpConnector implements ChangeSourceConnector {
    @Override
    public List<String> schemes() {
        return List.of("amqp", "amqps");
    }

    @Override
    public String description() {
        return "The queues of an AMQP 0-9-1 broker, such as RabbitMQ.";
    }

    @Override
    public String example() {
        return "amqp://reader@broker/vhost warehouse --topic orders";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.of(
                        List.<Option<?>>of(MessageOptions.TOPIC, MessageOptions.MAX_MESSAGE_SIZE, SourceOptions.USER),
                        MessageOptions.TLS,
                        MessageRows.OPTIONS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public ChangeSource open(Endpoint endpoint, Options options) {
        return AmqpSource.of(endpoint, options);
    }

    @Override
    public String check(Endpoint endpoint, Options options) {
        return new AmqpServer(endpoint, options).test();
    }
}
