package dev.landfall.cli.support;

import dev.landfall.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A SQLite or H2 file, with the driver's jar that the build has copied. */
public record FileDatabase(String url, String jar) {
    private static final Map<String, Driver> DRIVERS = new ConcurrentHashMap<>();

    public static FileDatabase sqlite(Path file, String... setUp) {
        return new FileDatabase("jdbc:sqlite:" + file, "target/drivers/sqlite-jdbc.jar").execute(setUp);
    }

    /** The location is a path, and any settings. */
    public static FileDatabase h2(String location, String... setUp) {
        return new FileDatabase("jdbc:h2:" + location, "target/drivers/h2.jar").execute(setUp);
    }

    public Connection connect() throws SQLException {
        return DRIVERS.computeIfAbsent(jar, FileDatabase::load).connect(url, new Properties());
    }

    public FileDatabase execute(String... sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String next : sql) {
                statement.execute(next);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return this;
    }

    /** Syncs into {@code ods.s_<table>}, and prints JSON. */
    public Outcome sync(TestDatabase target, String... options) {
        return Outcome.of(Stream.concat(
                        Stream.of("sync", url, target.url(), "--driver", jar, "--name", "s", "--json"),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    private static Driver load(String jar) {
        try {
            URL[] urls = {Path.of(jar).toUri().toURL()};
            return ServiceLoader.load(Driver.class, new URLClassLoader(urls, ClassLoader.getPlatformClassLoader()))
                    .findFirst()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
