package dev.landfall.broker.kafka;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.engine.feed.Feed;
import dev.landfall.engine.feed.FeedConnector;
import dev.landfall.engine.feed.MessageRows;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.MessageOptions;
import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SourceOptions;
import java.util.List;
import java.util.stream.Stream;

/** Serves {@code kafka://} and {@code kafkas://}. */
public final class KafkaConnector implements FeedConnector {
    @Override
    public List<String> schemes() {
        return List.of("kafka", "kafkas");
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
    public Feed open(Endpoint endpoint, Options options) {
        return KafkaFeed.of(endpoint, options);
    }

    @Override
    public String test(Endpoint endpoint, Options options) {
        return ClientSettings.of(endpoint, options).test();
    }

    @Override
    public String streamApp() {
        return "broker-source";
    }
}
