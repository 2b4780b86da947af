package dev.landfall.broker.app;

import dev.landfall.broker.amqp.AmqpConnector;
import dev.landfall.broker.kafka.KafkaConnector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.engine.options.ApplicableOptions;
import dev.landfall.streaming.source.SourceApp;
import java.util.List;

/** Reads Kafka's topics or AMQP's queues, and sends their messages as rows. */
public final class BrokerSourceApp {
    private static final List<ChangeSourceConnector> CONNECTORS = List.of(new KafkaConnector(), new AmqpConnector());

    public static final List<Option<?>> OPTIONS = CONNECTORS.stream()
            .flatMap(connector -> SourceApp.options(connector).stream())
            .distinct()
            .toList();

    private BrokerSourceApp() {}

    public static void main(String[] arguments) {
        SourceApp.run("broker-source", arguments, OPTIONS, options -> {
            Endpoint source = EndpointOptions.SOURCE.resolve(options);
            ChangeSourceConnector connector = Connectors.find(ChangeSourceConnector.class, source);
            ApplicableOptions.check(options, connector);
            return connector.open(source, options);
        });
    }
}
