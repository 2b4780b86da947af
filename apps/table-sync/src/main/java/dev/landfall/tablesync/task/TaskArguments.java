package dev.landfall.tablesync.task;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.OptionRules;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SourceOptions;
import dev.landfall.engine.options.SyncOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.ApplicationArguments;

/** A task's options, from its arguments. Those with a dot in their name are Spring's. */
final class TaskArguments {
    private TaskArguments() {}

    static Options parse(ApplicationArguments arguments) {
        if (!arguments.getNonOptionArgs().isEmpty()) {
            throw LandfallException.usage("The task takes only arguments of the form --name=value.");
        }
        Map<String, List<String>> given = new LinkedHashMap<>();
        for (String name : arguments.getOptionNames()) {
            List<String> values = requireNonNull(arguments.getOptionValues(name));
            if (!name.contains(".")) {
                given.put(name, values.isEmpty() ? List.of("true") : values);
            }
        }
        Options options = Options.of(SyncOptions.ALL, given);
        OptionRules.settle(options);
        if (options.isOn(CursorOptions.FOLLOW)) {
            throw LandfallException.usage(
                    "A task must end, so it cannot " + CursorOptions.FOLLOW + ". Schedule it instead.");
        }
        for (EndpointOptions end : List.of(EndpointOptions.SOURCE, EndpointOptions.TARGET)) {
            end.resolve(options);
            if (Endpoint.parse(end.role(), options.get(end.url()).orElseThrow()).hasSecret()) {
                throw LandfallException.usage(
                        "A task's arguments are stored, so %s cannot hold a password. Use %s or %s."
                                .formatted(end.url(), end.passwordFile(), end.passwordVariable()));
            }
        }
        if (SourceOptions.shards(options).stream().anyMatch(Endpoint::hasSecret)) {
            throw LandfallException.usage("A task's arguments are stored, so %s cannot hold a password. Use %s or %s."
                    .formatted(
                            SourceOptions.SHARD,
                            EndpointOptions.SOURCE.passwordFile(),
                            EndpointOptions.SOURCE.passwordVariable()));
        }
        return options;
    }
}
