package dev.landfall.connector.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * What a plugin says of itself, so that Landfall can choose it without running any of its code.
 *
 * @param api the version of the connector API that it was built for
 */
record Descriptor(String api, List<String> schemes) {
    static final String RESOURCE = "META-INF/landfall-plugin.properties";

    /** This rises whenever a change to the API would break the plugins that exist. */
    static final String CURRENT_API = "1";

    static Descriptor read(InputStream in) throws IOException {
        Properties properties = new Properties();
        try (in) {
            properties.load(in);
        }
        return new Descriptor(
                properties.getProperty("api", "").strip(),
                Stream.of(properties
                                .getProperty("schemes", "")
                                .toLowerCase(Locale.ROOT)
                                .split("[,\\s]+"))
                        .filter(scheme -> !scheme.isEmpty())
                        .toList());
    }
}
