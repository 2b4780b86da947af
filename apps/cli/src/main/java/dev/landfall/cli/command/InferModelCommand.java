package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.engine.model.InferredModel;
import dev.landfall.formats.option.FormatOptions;
import java.util.List;
import java.util.stream.Stream;

/** {@code landfall model infer}. */
public final class InferModelCommand implements Command {

    @Override
    public String name() {
        return "model infer";
    }

    @Override
    public String description() {
        return "Draft a model from a sample of files or of an API, and print it as YAML.";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.of(
                        EndpointOptions.SOURCE.all().stream(),
                        Stream.<Option<?>>of(SyncOptions.TARGET_TABLE, SyncOptions.KEY, MappingOptions.DATE_FORMAT),
                        Connectors.builtIn(SourceConnector.class).stream()
                                .filter(connector -> connector.capabilities().has(Feature.OWN_POSITION))
                                .flatMap(connector -> connector.options().stream()))
                .flatMap(options -> options)
                .distinct()
                .filter(option -> !option.equals(FormatOptions.MODEL))
                .toList();
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(EndpointOptions.SOURCE.url());
    }

    @Override
    public List<Option<?>> commonOptions() {
        return List.of(
                SyncOptions.TARGET_TABLE,
                SyncOptions.KEY,
                FormatOptions.FORMAT,
                FormatOptions.RECORDS,
                FormatOptions.ENCODING,
                MappingOptions.DATE_FORMAT,
                EndpointOptions.SOURCE.passwordVariable());
    }

    @Override
    public String examples() {
        return """

                Example:
                  landfall model infer orders_20260101.csv --key id > orders.yaml
                """;
    }

    @Override
    public int run(Options options, Terminal terminal) {
        InferredModel.of(options, terminal::tell).lines().forEach(terminal::print);
        return 0;
    }
}
