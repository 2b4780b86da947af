package dev.landfall.api.http;

import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the headers that the options give. No message shows a value, or what may be one in a name's place. */
public final class Headers {
    private static final Pattern PARTS = Pattern.compile("(?s)\\s*([\\w!#$%&'*+.^`|~-]+)\\s*[:=](.*)");
    private static final Pattern MANAGED =
            Pattern.compile("(?i)connection|content-length|expect|host|upgrade|accept-encoding");

    private Headers() {}

    static Map<String, String> of(Options options, Secrets secrets) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Option<String> option : List.of(ApiOptions.HEADER, ApiOptions.HEADER_ENV, ApiOptions.HEADER_FILE)) {
            for (String typed : options.all(option)) {
                Matcher parts = PARTS.matcher(typed);
                if (!parts.matches()) {
                    throw LandfallException.usage(option + " takes " + option.label() + ".");
                }
                String value = parts.group(2).strip();
                if (option.equals(ApiOptions.HEADER_ENV)) {
                    value = EndpointOptions.readVariable(option, value).strip();
                } else if (option.equals(ApiOptions.HEADER_FILE)) {
                    value = EndpointOptions.readFile(option, value).strip();
                }
                if (!option.equals(ApiOptions.HEADER) || HttpUrl.isSecret(parts.group(1))) {
                    secrets.add(value);
                    secrets.add(value.replaceFirst("^\\w+ +", ""));
                }
                // Pasted commands often have these, which the client sets itself.
                if (!MANAGED.matcher(parts.group(1)).matches()) {
                    headers.put(parts.group(1), checked(parts.group(1), value));
                }
            }
        }
        return headers;
    }

    /** The client's own refusal would quote the value. */
    static String checked(String name, String value) {
        if (!PARTS.matcher(name + ":").matches() || MANAGED.matcher(name).matches()) {
            throw LandfallException.usage(ApiOptions.API_KEY_HEADER + " takes a header's name.");
        }
        if (!value.matches("[ -~\\t]*")) {
            throw LandfallException.usage("The header " + name + " can hold only printable ASCII, on one line.");
        }
        return value;
    }
}
