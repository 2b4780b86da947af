package dev.landfall.jdbc.generic;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Finds drivers in a user's jars, which see the JDK and each other but none of Landfall's libraries. */
final class Drivers {
    /** Drivers keep locks and native libraries in static fields, so the same jars are loaded only once. */
    private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private Drivers() {}

    static Driver find(List<Path> jars, String url) throws SQLException {
        String kind = url.replaceFirst("(?s)^(jdbc:[\\w-]*:?).*", "$1");
        if (jars.isEmpty()) {
            throw LandfallException.usage(
                    "Landfall has no driver for %s URLs. Name the database's JDBC driver with --driver FILE.jar."
                            .formatted(kind));
        }
        List<String> found = new ArrayList<>();
        try {
            for (Driver driver : ServiceLoader.load(Driver.class, LOADERS.computeIfAbsent(jars, Drivers::load))) {
                if (driver.acceptsURL(url)) {
                    return driver;
                }
                found.add(driver.getClass().getName());
            }
        } catch (ServiceConfigurationError | LinkageError e) {
            throw unloadable(e);
        }
        throw LandfallException.usage("No driver takes this %s URL: --driver gives %s. Check the URL and the jar."
                .formatted(kind, found.isEmpty() ? "no JDBC driver" : "only " + String.join(", ", found)));
    }

    static LandfallException unloadable(Error error) {
        return LandfallException.usage(
                "The driver cannot be loaded: %s. Give each jar that it needs with a --driver of its own."
                        .formatted(requireNonNullElse(error.getCause(), error)));
    }

    private static ClassLoader load(List<Path> jars) {
        return new URLClassLoader(
                jars.stream().map(Drivers::address).toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private static URL address(Path jar) {
        if (!Files.isRegularFile(jar) || !Files.isReadable(jar)) {
            throw LandfallException.usage("--driver names " + jar + ", which is not a file that can be read.");
        }
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
