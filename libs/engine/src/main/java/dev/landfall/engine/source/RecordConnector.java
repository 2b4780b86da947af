package dev.landfall.engine.source;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.OptionTaker;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.RecordSource;

/** Opens sources that have records rather than tables, such as files and APIs. */
public interface RecordConnector extends OptionTaker {

    /** Connects, or fails within seconds. */
    RecordSource open(Endpoint endpoint, Options options);

    /** Proves that the source can be read, and says so in a sentence. */
    default String test(Endpoint endpoint, Options options) {
        try (RecordSource source = open(endpoint, options)) {
            return "Opened it. Tables: " + source.tables().size() + ".";
        }
    }
}
