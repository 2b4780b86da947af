package dev.landfall.dataflow.launch;

import dev.landfall.dataflow.access.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits the one text in which a client sends a launch's properties. Data Flow's own parser drops commas from values,
 * and starts a new property at any word that begins with "app" or "version".
 */
public final class LaunchProperties {
    private static final String KEY =
            "(?:app|deployer|version|scheduler|spring\\.cloud\\.dataflow\\.task)\\.[^\\s=,]++";
    private static final Pattern SEPARATOR = Pattern.compile(",(?=\\s*+(?:--)?" + KEY + "\\s*+=)");
    private static final Pattern PROPERTY = Pattern.compile("(?s)(" + KEY + ")\\s*=(.*)");

    /** A value that is only a comma, as a delimiter is, stays. */
    private static final Pattern TRAILING_COMMA = Pattern.compile("(?<=[^,\\s])\\s*+,$");

    private LaunchProperties() {}

    public static Map<String, String> split(String text) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (String pair : SEPARATOR.split(text, -1)) {
            if (pair.isBlank()) {
                continue;
            }
            Matcher property = PROPERTY.matcher(pair.strip());
            if (!property.matches()) {
                throw new Refusal("Write each property as KEY=VALUE, with commas between them. A key starts with app.,"
                        + " deployer., scheduler. or version.");
            }
            String value = TRAILING_COMMA.matcher(property.group(2).strip()).replaceFirst("");
            String earlier = properties.put(property.group(1), value);
            if (earlier != null && !earlier.equals(value)) {
                throw new Refusal("The property %1$s is given twice. Number a further value, as in %1$s-2."
                        .formatted(property.group(1)));
            }
        }
        return properties;
    }
}
