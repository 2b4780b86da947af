package dev.landfall.filesystem;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.util.RateLimit;
import java.util.List;

/** Opens the store that a URL or a path names. */
public final class Stores {
    public static final List<String> SCHEMES = List.of(Endpoint.FILE, "sftp", "ftp", "ftps", "s3");

    /** Those of a source's store. Its other settings are in its URL, so that a named connection has them. */
    public static final List<Option<?>> OPTIONS = List.of(SourceOptions.USER);

    private Stores() {}

    /** Connects, or fails within seconds. */
    public static Store open(Endpoint endpoint, Options options) {
        Store store = open(options.get(SourceOptions.USER)
                .filter(user -> endpoint.role() == Endpoint.Role.SOURCE)
                .map(endpoint::withUser)
                .orElse(endpoint));
        return endpoint.role() == Endpoint.Role.SOURCE && !RateLimit.of(options).isNone()
                ? new ResumingStore(store)
                : store;
    }

    public static Store open(Endpoint endpoint) {
        return switch (endpoint.scheme()) {
            case Endpoint.FILE -> new LocalStore(endpoint);
            case "sftp" -> new SftpStore(endpoint);
            case "ftp", "ftps" -> new FtpStore(endpoint);
            case "s3" -> new S3Store(endpoint);
            default -> throw new IllegalArgumentException(endpoint.scheme() + " is no store");
        };
    }

    /** Whether the path was written with a {@code /} at its end, as a folder's is. */
    public static boolean endsInSlash(Endpoint endpoint) {
        return endpoint.url().replaceFirst("(?s)\\?[A-Za-z][\\w-]*=.*", "").endsWith("/");
    }
}
