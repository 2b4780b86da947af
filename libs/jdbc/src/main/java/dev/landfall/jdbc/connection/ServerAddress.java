package dev.landfall.jdbc.connection;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of {@code scheme://user@host:port/database?name=value}. */
public record ServerAddress(
        String scheme, String user, String host, int port, String database, Map<String, String> parameters) {
    private static final Pattern URL = Pattern.compile(
            "(?:jdbc:)?[^:]+://(?:([^/]*)@)?(\\[[0-9A-Fa-f:.]+]|[\\w.-]+)(?::([0-9]{1,5}))?(?:/([^?]*))?(?:\\?(.*))?");

    /** What jdbc: URLs often carry for other programs' sake. Landfall settles these matters itself. */
    private static final Pattern NEEDLESS = Pattern.compile("useSSL=false|(useUnicode|characterEncoding|serverTimezone"
            + "|connectionTimeZone|zeroDateTimeBehavior|tinyInt1isBit|yearIsDateType|autoReconnect|useCursorFetch"
            + "|rewriteBatchedStatements|reWriteBatchedInserts|ApplicationName)=.*");

    public static ServerAddress of(Endpoint endpoint, int defaultPort) {
        Matcher url = URL.matcher(endpoint.url());
        String form = endpoint.scheme() + "://user@host:" + defaultPort + "/database";
        if (!url.matches() || (url.group(3) != null && Integer.parseInt(url.group(3)) > 65_535)) {
            // Not echoed: a URL that does not parse may hold a password where none was expected.
            throw LandfallException.usage(
                    "The %s's URL is malformed. Write it like %s.".formatted(endpoint.role(), form));
        }
        if (url.group(4) == null || url.group(4).isEmpty()) {
            throw LandfallException.usage(
                    "The %s's URL names no database. Write it like %s.".formatted(endpoint.role(), form));
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String pair : requireNonNullElse(url.group(5), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty() && !(endpoint.isJdbc() && NEEDLESS.matcher(pair).matches())) {
                parameters.put(Endpoint.decode(parts[0]), parts.length == 2 ? Endpoint.decode(parts[1]) : "");
            }
        }
        String user = url.group(1) == null ? parameters.remove("user") : Endpoint.decode(url.group(1));
        return new ServerAddress(
                endpoint.scheme(),
                user == null ? requireNonNullElse(endpoint.user(), System.getProperty("user.name")) : user,
                url.group(2),
                url.group(3) == null ? defaultPort : Integer.parseInt(url.group(3)),
                Endpoint.decode(url.group(4)),
                parameters);
    }

    /** The parameters, once each is known to be allowed: drivers have others that load classes or read files. */
    public Properties allowedParameters(List<String> allowed) {
        Properties properties = new Properties();
        parameters.forEach((name, value) -> {
            if (!allowed.contains(name)) {
                throw LandfallException.usage("A %s:// URL cannot have the parameter %s. It can have: %s."
                        .formatted(scheme, name, String.join(", ", allowed)));
            }
            properties.setProperty(name, value);
        });
        return properties;
    }

    public String hostAndPort() {
        return host + ":" + port;
    }
}
