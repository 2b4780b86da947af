package dev.landfall.streaming.source;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.follow.CollectorChain;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.streaming.app.AppHealth;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.app.StreamApp;
import dev.landfall.streaming.wire.WireFormat;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/**
 * Runs a source app. It opens the app's {@link ChangeSource}, puts the engine's {@link CollectorChain} behind it, and
 * has a {@link SourceRunner} send its output to the topic of the {@code output} binding.
 */
@EnableAutoConfiguration
@Configuration(proxyBeanMethods = false)
public class SourceApp {
    private static final String DESTINATION = "spring.cloud.stream.bindings.output.destination";

    /** A source's own options, with those that every source has. */
    public static List<Option<?>> options(List<Option<?>> own) {
        // Connect's JSON cannot say that rows must commit together, or that they replace a file's earlier rows.
        Stream<Option<?>> wire = own.contains(FormatOptions.FORMAT) ? Stream.of() : Stream.of(WireFormat.OPTION);
        return Stream.of(
                        own.stream(),
                        Stream.<Option<?>>of(MappingOptions.EXCLUDE_COLUMN),
                        CollectorChain.OPTIONS.stream(),
                        wire)
                .flatMap(some -> some)
                .distinct()
                .toList();
    }

    /** The options of a connector's app. */
    public static List<Option<?>> options(ChangeSourceConnector connector) {
        return options(Stream.of(
                        EndpointOptions.SOURCE.all(),
                        List.<Option<?>>of(SyncOptions.NAME, SyncOptions.KEY),
                        connector.options())
                .flatMap(List::stream)
                .toList());
    }

    public static void run(String[] arguments, ChangeSourceConnector connector) {
        run(connector.streamApp(), arguments, options(connector), options -> {
            Endpoint source = EndpointOptions.SOURCE.resolve(options);
            if (!connector.schemes().contains(source.scheme())) {
                throw LandfallException.usage("%s cannot read %s://. Use one of: %s."
                        .formatted(connector.streamApp(), source.scheme(), String.join(", ", connector.schemes())));
            }
            return connector.open(source, options);
        });
    }

    private record Processed(ChangeSource plain, CollectorChain chain) implements ChangeSource {

        @Override
        public void run(Collector collector, Listener listener) throws InterruptedException {
            plain.run(chain.before(collector), listener);
        }

        @Override
        public boolean finish() {
            return plain.finish();
        }

        @Override
        public long messagesAtRisk() {
            return plain.messagesAtRisk();
        }

        @Override
        public void close() {
            plain.close();
        }
    }

    public static void run(
            String name, String[] arguments, List<Option<?>> declared, Function<Options, ChangeSource> changeSources) {
        StreamApp.run(
                name,
                "source",
                SourceApp.class,
                arguments,
                options(declared),
                options -> {
                    ChangeSource plain = changeSources.apply(options);
                    ChangeSource changeSource = new Processed(plain, new CollectorChain(plain, options, true));
                    WireFormat format = declared.contains(FormatOptions.FORMAT)
                            ? WireFormat.LANDFALL
                            : options.value(WireFormat.OPTION);
                    return context -> {
                        context.registerBean(ChangeSource.class, () -> changeSource);
                        context.registerBean(WireFormat.class, () -> format);
                    };
                },
                () -> {});
    }

    @Bean
    AppHealth flow() {
        return new AppHealth();
    }

    @Bean
    SourceRunner sourceRunner(
            ChangeSource changeSource,
            WireFormat format,
            Environment environment,
            BindingServiceProperties bindings,
            BeanFactory beans,
            AppHealth health,
            MeterRegistry registry) {
        String topic = environment.getProperty(DESTINATION, "");
        if (topic.isEmpty()) {
            throw LandfallException.usage("Name the topic with --" + DESTINATION + ".");
        }
        // Several streams may feed one named destination, each with its own position.
        String id = environment.resolvePlaceholders(
                "${spring.cloud.dataflow.stream.name:}.${spring.cloud.dataflow.stream.app.label:}");
        Broker broker = new Broker(environment, beans);
        ProducerProperties output = bindings.getProducerProperties("output");
        Destination destination = new Destination(
                topic,
                id.equals(".") ? topic : id,
                Math.max(output.getPartitionCount(), broker.leastPartitions()),
                format);
        return new SourceRunner(changeSource, broker, destination, new SourceMeters(registry, health));
    }
}
