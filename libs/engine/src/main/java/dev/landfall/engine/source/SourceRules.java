package dev.landfall.engine.source;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.engine.options.ApplicableOptions;
import dev.landfall.engine.options.OptionRules;
import dev.landfall.formats.option.FormatOptions;

/** Checks the options of a run that ends, as far as its source's capabilities decide. */
final class SourceRules {
    private SourceRules() {}

    /** Returns the options together with what they imply. */
    static Options settle(Options options, SourceConnector connector, Endpoint source) {
        SourceCapabilities capabilities = connector.capabilities();
        ApplicableOptions.check(options, connector);
        if (capabilities.has(Feature.OWN_POSITION)) {
            OptionRules.checkFollowing(options);
            MappingOptions.formats(options);
            return FormatOptions.withModelsTable(options);
        } else if (capabilities.has(Feature.SQL) || capabilities.has(Feature.CURSOR)) {
            return OptionRules.settle(options);
        } else if (options.isOn(CursorOptions.FOLLOW)) {
            throw LandfallException.usage(
                    source.scheme() + ":// is read whole, so it cannot " + CursorOptions.FOLLOW + ".");
        }
        return options;
    }
}
