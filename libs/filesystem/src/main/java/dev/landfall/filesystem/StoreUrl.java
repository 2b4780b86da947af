package dev.landfall.filesystem;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Parsers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A remote store's URL. {@link java.net.URI} would not take a path with wildcards or spaces.
 *
 * @param port 0 if it gives none
 */
record StoreUrl(
        Endpoint endpoint, @Nullable String user, String host, int port, String path, Map<String, String> settings) {
    private static final String TIMEOUT = "timeout";

    /** A {@code ?} is a wildcard unless a name and {@code =} follow. */
    private static final Pattern FORM = Pattern.compile(
            "(?s)\\w+://(?:([^/?]*)@)?(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(\\d{1,5}))?(/.*?)?(?:\\?([A-Za-z][\\w-]*=.*))?");

    /** @param known the names that the query may have, beside the time-out's */
    static StoreUrl of(Endpoint endpoint, String... known) {
        Matcher parts = FORM.matcher(endpoint.url());
        if (!parts.matches() || (parts.group(3) != null && Integer.parseInt(parts.group(3)) > 65_535)) {
            throw LandfallException.usage("The %s's URL is not valid. Write it like %s://%s/folder/orders.csv."
                    .formatted(
                            endpoint.role(),
                            endpoint.scheme(),
                            endpoint.scheme().equals("s3") ? "bucket" : "user@host"));
        }
        List<String> names = Stream.concat(Stream.of(known), Stream.of(TIMEOUT)).toList();
        Map<String, String> settings = new HashMap<>();
        for (String setting :
                parts.group(5) == null ? new String[0] : parts.group(5).split("&", -1)) {
            String[] pair = setting.split("=", 2);
            if (pair.length < 2
                    || !names.contains(pair[0])
                    || settings.put(pair[0], Endpoint.decode(pair[1])) != null) {
                // It is not echoed, since it may be a secret that was put in the wrong place.
                throw LandfallException.usage(
                        "The %s's URL has an unknown or repeated setting. After ?, %s:// takes: %s."
                                .formatted(endpoint.role(), endpoint.scheme(), String.join(", ", names)));
            }
        }
        StoreUrl url = new StoreUrl(
                endpoint,
                parts.group(1) == null ? endpoint.user() : Endpoint.decode(parts.group(1)),
                parts.group(2),
                parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)),
                Endpoint.decode(Objects.requireNonNullElse(parts.group(4), "/")),
                settings);
        url.timeout();
        return url;
    }

    int portOr(int usual) {
        return port == 0 ? usual : port;
    }

    /** The host as a resolver takes it. */
    String address() {
        return host.replaceAll("[\\[\\]]", "");
    }

    String identity(String scheme, int usualPort) {
        return scheme + "://" + host.toLowerCase(Locale.ROOT) + ":" + portOr(usualPort);
    }

    /** The path as a store gives it, with {@code /~} standing for the login's own folder. */
    String pathFrom(Supplier<String> home) {
        String whole = path.equals("/~") || path.startsWith("/~/") ? home.get() + path.substring(2) : path;
        return whole.replaceFirst("^/+", "/").replaceFirst("(?<=[^/])/+$", "");
    }

    Optional<String> setting(String name) {
        return setting(name, Parsers::text);
    }

    <T> Optional<T> setting(String name, Function<String, T> parser) {
        try {
            return Optional.ofNullable(settings.get(name)).map(parser);
        } catch (IllegalArgumentException e) {
            throw LandfallException.usage(
                    "In the %s's URL, %s= takes %s.".formatted(endpoint.role(), name, e.getMessage()));
        }
    }

    /** A setting that names a file on this machine. */
    Optional<Path> file(String name) {
        return setting(name, text -> {
            Path file = Path.of(LocalStore.withHome(text));
            if (!Files.isReadable(file) || Files.isDirectory(file)) {
                throw new IllegalArgumentException("the path of a file that can be read");
            }
            return file;
        });
    }

    /** How long the server may be silent. */
    Duration timeout() {
        return setting(TIMEOUT, text -> {
                    Duration time = Parsers.duration(text);
                    if (time.toSeconds() < 1 || time.toHours() > 24) {
                        throw new IllegalArgumentException("a time from 1s to 24h");
                    }
                    return time;
                })
                .orElse(Duration.ofSeconds(60));
    }

    Duration connectTimeout() {
        return settings.containsKey(TIMEOUT) ? timeout() : Duration.ofSeconds(10);
    }

    LandfallException refusedLogin(String who) {
        return LandfallException.usage(
                "%s refused the login of %s. Check the user, and give the password with --%s-password-file or --%s-password-env."
                        .formatted(host, who, endpoint.role(), endpoint.role()));
    }

    @Override
    public String toString() {
        return endpoint.url();
    }
}
