package dev.landfall.engine.options;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetConnector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The options that have a Flink cluster copy the splits. */
public final class FlinkOptions {
    /** What copies the splits. */
    public enum Engine {
        LOCAL,
        FLINK
    }

    private static final OptionGroup GROUP = new OptionGroup("flink", "On a Flink cluster");

    public static final Option<Engine> ENGINE = Option.one(
                    "engine",
                    "ENGINE",
                    Parsers.choice(Engine.class),
                    "What copies the splits: local, which is this process; or flink, with a slot for each channel.")
            .withDefault("local")
            .in(GROUP);

    /** Its parser takes any text, since a parser's refusal is shown with the value, and this one might hold a login. */
    public static final Option<String> URL = Option.text(
                    "flink-url", "URL", "The REST address of a Flink session cluster, such as http://jobmanager:8081.")
            .in(GROUP);

    public static final Option<Duration> WAIT = Option.one(
                    "flink-wait",
                    "TIME",
                    Parsers::duration,
                    "How long to wait while no worker has a slot, or the cluster does not answer.")
            .withDefault("2m")
            .in(GROUP);

    public static final List<Option<?>> ALL = List.of(ENGINE, URL, WAIT);

    private FlinkOptions() {}

    public static boolean isOn(Options options) {
        return options.value(ENGINE) == Engine.FLINK;
    }

    /** The cluster's address, with no slash at its end. */
    public static String url(Options options) {
        String url = options.get(URL).orElseThrow(() -> LandfallException.usage(ENGINE + " flink needs " + URL + "."));
        if (!url.matches("(?i)https?://([a-z0-9.-]+|\\[[0-9a-f:]+])(:\\d{1,5})?(/[\\w.~-]*)*")) {
            throw LandfallException.usage(
                    URL + " takes an address such as http://jobmanager:8081, with no login or query.");
        }
        return url.replaceFirst("/+$", "");
    }

    /** Fails unless workers on other machines could do what the options ask. */
    public static void check(Options options) {
        if (!isOn(options)) {
            Stream.of(URL, WAIT).filter(options::has).forEach(option -> {
                throw LandfallException.usage(option + " needs " + ENGINE + " flink.");
            });
            return;
        }
        url(options);
        if (options.isOn(CursorOptions.FOLLOW)) {
            throw LandfallException.usage(
                    ENGINE + " flink is for loads that end, so it cannot " + CursorOptions.FOLLOW + ".");
        }
        Stream.concat(Stream.of(EndpointOptions.SOURCE.resolve(options)), SourceOptions.shards(options).stream())
                .forEach(source -> checkSource(source, options));
        if (!options.has(EndpointOptions.TARGET.url())) {
            throw LandfallException.usage(
                    "The embedded warehouse listens only on this machine, where Flink's workers cannot reach it. Name a TARGET, or leave out "
                            + ENGINE + ".");
        }
        checkLedger(options);
        forWorkers(options);
    }

    /** Workers take their splits from the target's own ledger, and the Flink job has the connectors of only such targets. */
    private static void checkLedger(Options options) {
        boolean detached = Connectors.serving(TargetConnector.class, EndpointOptions.TARGET.resolve(options))
                .filter(target -> !target.capabilities().has(TargetCapabilities.Feature.HOLDS_LEDGER))
                .isPresent();
        if (detached) {
            throw LandfallException.usage(
                    "Flink's workers write only to a database that holds its own ledger, such as PostgreSQL or MySQL. Leave out "
                            + ENGINE + ".");
        }
    }

    private static void checkSource(Endpoint source, Options options) {
        String obstacle;
        if (source.scheme().equals(Endpoint.FILE)) {
            obstacle = "cannot reach this machine's files";
        } else if (source.scheme().equals(Endpoint.JDBC) || options.has(SourceOptions.DRIVER)) {
            obstacle = "do not have this machine's " + SourceOptions.DRIVER;
        } else if (Connectors.serving(SourceConnector.class, source)
                .filter(connector -> connector.capabilities().has(Feature.REMOTE_WORKERS))
                .isEmpty()) {
            obstacle = "read only databases, and not " + source.scheme() + "://";
        } else {
            return;
        }
        throw LandfallException.usage("Flink's workers " + obstacle + ". Leave out " + ENGINE + ".");
    }

    /** The options with references to secrets, which a worker looks up on its own machine, and none of the secrets. */
    public static Options forWorkers(Options options) {
        for (String shard : options.all(SourceOptions.SHARD)) {
            if (Connections.holdsSecret(Endpoint.Role.SOURCE, shard)) {
                throw LandfallException.usage(
                        "No password is sent to Flink. Make each %s that has one of its own a named connection, here and on every TaskManager."
                                .formatted(SourceOptions.SHARD));
            }
        }
        Options sent = options.with(AlertOptions.WEBHOOK, List.of());
        for (EndpointOptions end : EndpointOptions.ENDS) {
            sent = sent.has(end.url()) ? withoutPassword(sent, end) : sent;
        }
        for (Option<?> option : OptionCatalog.of(sent)) {
            if (sent.holdsSecret(option)) {
                throw LandfallException.usage(
                        "No secret is sent to Flink, and %s holds one. Leave out %s.".formatted(option, ENGINE));
            }
        }
        return sent.with(
                SourceOptions.FALLBACK,
                options.all(SourceOptions.FALLBACK).stream()
                        .map(fallback -> fallback.split(" ", 2))
                        .map(words -> words[0] + " " + Connections.shown(Endpoint.Role.SOURCE, words[1]))
                        .toList());
    }

    private static Options withoutPassword(Options options, EndpointOptions end) {
        String typed = options.get(end.url()).orElseThrow();
        boolean inline = options.has(end.password()) || Connections.holdsSecret(end.role(), typed);
        if (inline && !options.has(end.passwordFile()) && !options.has(end.passwordVariable())) {
            throw LandfallException.usage(
                    "No password is sent to Flink. Give the %s's with %s or %s, or use a named connection; and set the same up on every TaskManager."
                            .formatted(end.role(), end.passwordVariable(), end.passwordFile()));
        }
        return options.with(end.url(), List.of(Connections.shown(end.role(), typed)))
                .with(end.password(), List.of())
                .with(
                        end.passwordFile(),
                        options.all(end.passwordFile()).stream()
                                .map(file -> Path.of(file).toAbsolutePath().toString())
                                .toList());
    }
}
