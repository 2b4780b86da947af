package dev.landfall.engine.model;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import dev.landfall.engine.source.RecordRules;
import dev.landfall.engine.source.Sources;
import dev.landfall.formats.model.ModelDraft;
import dev.landfall.formats.option.FormatOptions;
import java.util.List;
import java.util.function.Consumer;

/** Drafts a model from what a first load of a source would find. */
public final class InferredModel {

    private InferredModel() {}

    /** Its YAML. The notices are told what a sync's summary would say. */
    public static String of(Options typed, Consumer<String> notices) {
        Endpoint endpoint = EndpointOptions.SOURCE.resolve(typed);
        SourceConnector connector = Connectors.serving(SourceConnector.class, endpoint)
                .filter(found -> found.capabilities().has(Feature.OWN_POSITION))
                .orElseThrow(() -> LandfallException.usage(
                        "A model is inferred from files or an API. Save a sample of the source as a file."));
        Options options = Sources.settle(typed);
        try (Source source = connector.open(endpoint, options)) {
            source.reportWaitsTo(notices);
            List<SourceTable> tables = TableSelection.of(options, source);
            if (tables.size() != 1) {
                throw LandfallException.usage("A model is of one table. Choose with %s among: %s."
                        .formatted(
                                SyncOptions.TABLE,
                                tables.stream()
                                        .map(table -> table.path().toString())
                                        .collect(joining(", "))));
            }
            Scan sample = source.scan(tables.get(0), Selection.ALL);
            sample.notes().forEach(notices);
            TableSchema schema = sample.schema()
                    .withColumns(sample.schema().columns().stream()
                            .filter(column -> !ControlColumns.isOrigin(column))
                            .toList());
            if (schema.columns().isEmpty()) {
                throw LandfallException.failed("The sample has no records to infer a model from.");
            }
            return ModelDraft.of(
                    options.typed(SyncOptions.TARGET_TABLE).stream().findFirst().orElse(null),
                    RecordRules.keyed(schema, options),
                    FormatOptions.settings(options));
        }
    }
}
