package dev.landfall.streaming.sink;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.options.ApplicableOptions;
import dev.landfall.engine.sink.StreamSink;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.detached.DefaultLedgerServer;
import dev.landfall.streaming.app.AppHealth;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.app.StreamApp;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.stream.config.ListenerContainerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.messaging.Message;

/**
 * Runs a sink app. It wires the Kafka binder's batches to a {@link SinkConsumer}, which writes them to the engine's
 * {@link StreamSink}.
 */
@EnableAutoConfiguration
@Configuration(proxyBeanMethods = false)
public class SinkApp {
    private static final String INPUT = "spring.cloud.stream.bindings.input.";

    record Settings(Options options, boolean createsTables) {}

    public static void run(String name, String[] arguments, List<Option<?>> declared, boolean createsTables) {
        // A sink opens its ledger again after every outage.
        DefaultLedgerServer.Hold ledgerServer = DefaultLedgerServer.keepRunning();
        StreamApp.run(
                name,
                "sink",
                SinkApp.class,
                arguments,
                declared,
                options -> {
                    ManagedTarget.connector(options);
                    ApplicableOptions.checkSink(options, SinkOptions.SYNCING);
                    return context -> context.registerBean(Settings.class, () -> new Settings(options, createsTables));
                },
                ledgerServer::close);
    }

    @Bean
    AppHealth flow() {
        return new AppHealth();
    }

    @Bean
    SinkConsumer sinkConsumer(
            Settings settings, Environment environment, BeanFactory beans, AppHealth health, MeterRegistry registry) {
        String group = environment.getProperty(INPUT + "group", "");
        if (group.isEmpty() || !environment.containsProperty(INPUT + "destination")) {
            throw LandfallException.usage(
                    "Name the topic with --%sdestination, and the stream with --%sgroup.".formatted(INPUT, INPUT));
        }
        SinkMeters meters = new SinkMeters(registry);
        StreamSink sink = new StreamSink(settings.options(), group, settings.createsTables(), meters);
        meters.watch(sink);
        return new SinkConsumer(
                sink,
                new Broker(environment, beans),
                health,
                meters,
                settings.options().isOn(MessageOptions.ACCEPT_GAP));
    }

    @Bean
    Consumer<Message<List<?>>> land(SinkConsumer sinkConsumer) {
        return sinkConsumer::take;
    }

    @Bean
    FirstPosition firstPosition() {
        return new FirstPosition();
    }

    @Bean
    ListenerContainerCustomizer<AbstractMessageListenerContainer<?, ?>> container(SinkConsumer sinkConsumer) {
        return (container, destination, group) -> {
            container.setCommonErrorHandler(new ConsumerErrors(sinkConsumer));
            container
                    .getContainerProperties()
                    .setAssignmentCommitOption(ContainerProperties.AssignmentCommitOption.NEVER);
            container.getContainerProperties().setIdleEventInterval(500L);
            container.getContainerProperties().setIdleBeforeDataMultiplier(1);
        };
    }
}
