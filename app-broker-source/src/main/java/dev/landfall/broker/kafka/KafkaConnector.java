package dev.landfall.broker.kafka;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.messages.MessageRows;
import java.util.List;
import java.util.stream.Stream;

/** Serves {@code kafka://} and {@code kafkas://}. */
public final class KafkaConnector implements ChangeSourceConnector {
    @Override
    public List<String> schemes() {
        return List.of("kafka", "kafkas");
    }

    @Override
    public String description() {
        return "The topics of a Kafka cluster.";
    }

    @Override
    public String example() {
        return "kafka://broker:9092 warehouse --topic orders";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.of(
                        List.<Option<?>>of(
                                MessageOptions.TOPIC,
                                CursorOptions.START_FROM,
                                MessageOptions.ACCEPT_GAP,
                                MessageOptions.MAX_MESSAGE_SIZE,
                                SourceOptions.USER),
                        MessageOptions.TLS,
                        MessageRows.OPTIONS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public ChangeSource open(Endpoint endpoint, Options options) {
        return KafkaSource.of(endpoint, options);
    }

    @Override
    public String check(Endpoint endpoint, Options options) {
        return ClientSettings.of(endpoint, options).test();
    }
}
