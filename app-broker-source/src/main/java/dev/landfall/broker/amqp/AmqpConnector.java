package dev.landfall.broker.amqp;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.engine.feed.Feed;
import dev.landfall.engine.feed.FeedConnector;
import dev.landfall.engine.feed.MessageRows;
import dev.landfall.engine.options.MessageOptions;
import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SourceOptions;
import java.util.List;
import java.util.stream.Stream;

/** Serves {@code amqp://} and {@code amqps://}, which are AMQP 0-9-1. */
public final class AmqpConnector implements FeedConnector {
    @Override
    public List<String> schemes() {
        return List.of("amqp", "amqps");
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
    public Feed open(Endpoint endpoint, Options options) {
        return AmqpFeed.of(endpoint, options);
    }

    @Override
    public String test(Endpoint endpoint, Options options) {
        return new AmqpServer(endpoint, options).test();
    }

    @Override
    public String streamApp() {
        return "broker-source";
    }
}
