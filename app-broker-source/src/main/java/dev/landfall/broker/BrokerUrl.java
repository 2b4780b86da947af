package dev.landfall.broker;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.util.Tls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code scheme://user@host:port,host:port/path?name=value}. A scheme that ends in s has TLS.
 *
 * @param servers each as host:port
 */
public record BrokerUrl(
        boolean secure, @Nullable String user, List<String> servers, String path, Map<String, String> parameters) {
    private static final Pattern URL = Pattern.compile("[^:]+://(?:([^/]*)@)?([^/?]+)(?:/([^?]*))?(?:\\?(.*))?");
    private static final Pattern SERVER = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+)(?::([0-9]{1,5}))?");

    /** Refuses parameters other than the known ones, and the options of TLS where the URL has none. */
    public static BrokerUrl of(Endpoint endpoint, Options options, int defaultPort, List<String> known) {
        boolean secure = endpoint.scheme().endsWith("s");
        Matcher url = URL.matcher(endpoint.url());
        if (!url.matches()) {
            throw malformed(endpoint, defaultPort);
        }
        List<String> servers = new ArrayList<>();
        for (String typed : url.group(2).split(",", -1)) {
            Matcher server = SERVER.matcher(typed);
            int port =
                    !server.matches() ? 0 : server.group(2) == null ? defaultPort : Integer.parseInt(server.group(2));
            if (port == 0 || port > 65_535) {
                throw malformed(endpoint, defaultPort);
            }
            servers.add(server.group(1) + ":" + port);
        }
        Map<String, String> parameters = new HashMap<>();
        for (String pair : url.group(4) == null ? new String[0] : url.group(4).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2 || !known.contains(parts[0])) {
                throw LandfallException.usage("A %s:// URL can have %s."
                        .formatted(
                                endpoint.scheme(),
                                known.isEmpty()
                                        ? "no parameter"
                                        : "only these parameters: " + String.join(", ", known)));
            }
            parameters.put(parts[0], Endpoint.decode(parts[1]));
        }
        if (!secure) {
            Tls.refuse(options, endpoint.scheme() + "s");
        }
        String user =
                url.group(1) == null ? options.get(SourceOptions.USER).orElse(null) : Endpoint.decode(url.group(1));
        if ((user == null) != (endpoint.password() == null)) {
            throw LandfallException.usage(
                    "A login needs both a user, in the URL or %s, and a password, such as from %s."
                            .formatted(SourceOptions.USER, EndpointOptions.SOURCE.passwordVariable()));
        }
        return new BrokerUrl(secure, user, servers, Endpoint.decode(requireNonNullElse(url.group(3), "")), parameters);
    }

    /** Not echoed: a URL that does not parse may hold a password where none was expected. */
    private static LandfallException malformed(Endpoint endpoint, int defaultPort) {
        return LandfallException.usage("The source's URL is malformed. Write it like %s://user@host:%s."
                .formatted(endpoint.scheme(), defaultPort));
    }

    @Override
    public String toString() {
        return String.join(",", servers);
    }
}
