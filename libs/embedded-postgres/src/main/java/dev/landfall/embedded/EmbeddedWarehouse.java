package dev.landfall.embedded;

import dev.landfall.connector.connection.EmbeddedAddress;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.StopSignal;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A running PostgreSQL on loopback, with its data under Landfall's home. Any number of processes can have it open; the
 * last one to close it, or to exit, stops the server. Failures are {@link LandfallException}s of one line.
 */
public final class EmbeddedWarehouse implements AutoCloseable {
    /** The database that always exists. */
    public static final String DATABASE = "warehouse";

    private final Path home;
    private final Cluster cluster;
    private final String password;
    private final int port;
    private final Thread exitHook = new Thread(this::closeAtExit, "stop-warehouse");
    private boolean closed;

    private EmbeddedWarehouse(Path home) throws IOException {
        this.home = home;
        this.cluster = Cluster.in(home);
        this.password = cluster.password();
        this.port = cluster.ensureRunning();
        EmbeddedAddress.publish(home, "postgresql://" + Cluster.USER + "@" + Cluster.HOST + ":" + port + "/", password);
    }

    /** Whether a warehouse was ever created in {@code $LANDFALL_HOME}. Creates and starts nothing. */
    public static boolean exists() {
        return exists(Home.path());
    }

    public static boolean exists(Path home) {
        return Files.isDirectory(Cluster.folder(home));
    }

    /** Opens the warehouse in {@code $LANDFALL_HOME}, creating and starting it as needed. */
    public static EmbeddedWarehouse open() {
        return open(Home.path());
    }

    public static EmbeddedWarehouse open(Path home) {
        EmbeddedWarehouse warehouse;
        try {
            Path realHome = prepare(home);
            warehouse = Users.arrive(realHome, () -> new EmbeddedWarehouse(realHome));
        } catch (IOException e) {
            throw failure("start", home, e);
        }
        try {
            warehouse.addExitHook();
            warehouse.createDatabase(DATABASE);
            return warehouse;
        } catch (RuntimeException e) {
            warehouse.close();
            throw e;
        }
    }

    /** The URL of a database here. It holds the password, and its port changes when the server restarts. */
    public String url(String database) {
        String path = URLEncoder.encode(database, StandardCharsets.UTF_8).replace("+", "%20");
        return "postgresql://" + Cluster.USER + ":" + password + "@" + Cluster.HOST + ":" + port + "/" + path;
    }

    /** Creates the database unless it exists. */
    public void createDatabase(String name) {
        String url = "jdbc:postgresql://" + Cluster.HOST + ":" + port + "/postgres";
        try (Connection connection = DriverManager.getConnection(url, Cluster.USER, password);
                Statement statement = connection.createStatement();
                PreparedStatement find = connection.prepareStatement("SELECT FROM pg_database WHERE datname = ?")) {
            // Held until the session ends, so that two processes do not both find the database missing.
            statement.execute("SELECT pg_advisory_lock(0)");
            find.setString(1, name);
            try (ResultSet found = find.executeQuery()) {
                if (!found.next()) {
                    statement.execute("CREATE DATABASE \"" + name.replace("\"", "\"\"") + "\"");
                }
            }
        } catch (SQLException e) {
            throw failure("open database " + name + " of", home, e);
        }
    }

    /** Leaves the server running after its last user, until {@link #release}. */
    public void keepRunning() throws IOException {
        Files.write(keepMark(home), new byte[0]);
    }

    /** Undoes {@link #keepRunning}, and stops the server unless a command is using it. */
    public static void release(Path home) throws IOException {
        if (Files.exists(keepMark(home))) {
            try (EmbeddedWarehouse warehouse = open(home)) {
                Files.delete(keepMark(warehouse.home));
            }
        }
    }

    private void addExitHook() {
        try {
            Runtime.getRuntime().addShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            // A process that is finishing its work after a signal may reconnect, and will close the server itself.
            if (!StopSignal.isAwaited()) {
                throw exiting;
            }
        }
    }

    private void removeExitHook() {
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            // The hook has started already.
        }
    }

    /** A process that finishes its work after a signal needs the server until then, and closes it itself. */
    private void closeAtExit() {
        if (!StopSignal.isAwaited()) {
            close();
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        // An interrupted thread cannot take a file lock, and would leave the server running.
        boolean interrupted = Thread.interrupted();
        try {
            Users.leave(home, () -> {
                if (!Files.exists(keepMark(home))) {
                    EmbeddedAddress.withdraw(home);
                    cluster.stop();
                }
            });
        } catch (IOException e) {
            throw failure("stop", home, e);
        } finally {
            removeExitHook();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** While this file exists, the server outlasts its last user. */
    private static Path keepMark(Path home) {
        return Cluster.folder(home).resolve("keep-running");
    }

    private static Path prepare(Path home) throws IOException {
        if (!Files.isDirectory(home)) {
            Files.createDirectories(
                    home, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        Path real = home.toRealPath();
        // initdb and pg_ctl pass their paths through a shell, in double quotes.
        if (real.toString().chars().anyMatch(c -> "$`\"\\\n".indexOf(c) >= 0)) {
            throw new IOException("PostgreSQL cannot run in a path with $, `, \" or \\; set LANDFALL_HOME to another");
        }
        return real;
    }

    private static LandfallException failure(String action, Path home, Exception cause) {
        // A file system exception's message is often just the path.
        String reason = cause instanceof FileSystemException
                ? cause.getClass().getSimpleName() + ": " + cause.getMessage() + "; check LANDFALL_HOME"
                : String.valueOf(cause.getMessage());
        String message = "Cannot " + action + " the embedded warehouse in " + home + ": " + reason;
        return new LandfallException(LandfallException.Kind.FAILED, message.replaceAll("\\s*\\R\\s*", " "), cause);
    }
}
