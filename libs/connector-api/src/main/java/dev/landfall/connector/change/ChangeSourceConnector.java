package dev.landfall.connector.change;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.source.SourceCapabilities;
import java.util.List;
import java.util.StringJoiner;

/** Opens sources that have no end, such as brokers and change logs. */
public interface ChangeSourceConnector extends Connector {

    /** Checks the options and creates the source. Connecting is left to {@link ChangeSource#run}. */
    ChangeSource open(Endpoint endpoint, Options options);

    /** What these sources can do. A source of messages needs to declare nothing. */
    default SourceCapabilities capabilities() {
        return SourceCapabilities.of();
    }

    /** The name of the stream app that reads these sources under Data Flow. The default app also loads plugins. */
    default String streamApp() {
        return "broker-source";
    }

    /**
     * A readable name that tells a job from the others which write to the same target. The job's checkpoints and its
     * lock are stored under this name, so it must hold no host, login or secret. The topics are a part of it only if
     * they name the tables, so that the user can otherwise change them.
     */
    default String job(Endpoint endpoint, Options options) {
        boolean named = options.has(SyncOptions.NAME) || options.has(SyncOptions.TARGET_TABLE);
        StringJoiner words = new StringJoiner(" ")
                .add(schemes().get(0)
                        + endpoint.url().replaceFirst("(?s)^[^/]*//[^/?]*(?:/(?=\\?|$))?([^?]*).*", "$1"));
        for (Option<?> option : List.of(
                SyncOptions.NAME, MappingOptions.TARGET_SCHEMA, SyncOptions.TARGET_TABLE, MessageOptions.TOPIC)) {
            if (options.has(option) && !(named && option.equals(MessageOptions.TOPIC))) {
                words.add(option + " "
                        + options.all(option).stream()
                                .map(Object::toString)
                                .sorted()
                                .collect(joining(",")));
            }
        }
        return words.toString();
    }
}
