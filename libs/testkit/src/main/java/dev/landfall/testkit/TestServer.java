package dev.landfall.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A real database server on loopback: in Docker where an engine runs, from local binaries otherwise. */
public final class TestServer implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    private static final Map<Product, TestServer> SHARED = new EnumMap<>(Product.class);
    private static final AtomicInteger DATABASES = new AtomicInteger();

    /** A data folder keeps its password, and another server may be started on it later. */
    private static final String PASSWORD_OF_FOLDERS = newPassword();

    private final Product product;
    private final boolean shared;
    private final int port = freePort();
    private final String password;
    private final ServerHost host;
    private boolean running;
    private boolean destroyed;

    private TestServer(
            Product product, boolean shared, @Nullable Path data, @Nullable ServerTls tls, String... extraArgs) {
        this(product, shared, data == null && ContainerHost.dockerRuns(), data, tls, extraArgs);
    }

    private TestServer(
            Product product,
            boolean shared,
            boolean inDocker,
            @Nullable Path data,
            @Nullable ServerTls tls,
            String... extraArgs) {
        this.product = product;
        this.shared = shared;
        this.password = data == null ? newPassword() : PASSWORD_OF_FOLDERS;
        var args = new ArrayList<>(product.serverArgs());
        args.addAll(List.of(extraArgs));
        host = inDocker
                ? new ContainerHost(product, port, password, tls, args)
                : new LocalHost(product, port, password, tls, args, data);
        Runtime.getRuntime().addShutdownHook(new Thread(this::destroy));
        start();
    }

    /** The PostgreSQL that all tests in this JVM share. */
    public static TestServer postgres() {
        return shared(Product.POSTGRES);
    }

    /** The MariaDB that all tests in this JVM share. */
    public static TestServer mariadb() {
        return shared(Product.MARIADB);
    }

    /** The MySQL 8.4 that all tests in this JVM share. It may be emulated, and is then slow to start and to run. */
    public static TestServer mysql() {
        return shared(Product.MYSQL);
    }

    /** A MySQL 8.4 of the caller's own. */
    public static TestServer newMysql(String... serverArgs) {
        return new TestServer(Product.MYSQL, false, null, null, serverArgs);
    }

    /** A PostgreSQL 18 of the caller's own. */
    public static TestServer newPostgres18(String... serverArgs) {
        return new TestServer(Product.POSTGRES_18, false, null, null, serverArgs);
    }

    /** A PostgreSQL of the caller's own from this machine's binaries, which have PostGIS, unlike the Docker image. */
    public static TestServer newPostgresWithPostgis() {
        return new TestServer(Product.POSTGRES, false, false, null, null);
    }

    /** A PostgreSQL of the caller's own. Arguments look like {@code --wal_level=logical}. */
    public static TestServer newPostgres(String... serverArgs) {
        return new TestServer(Product.POSTGRES, false, null, null, serverArgs);
    }

    /** Likewise, and it offers TLS. */
    public static TestServer newPostgres(ServerTls tls, String... serverArgs) {
        return new TestServer(Product.POSTGRES, false, null, tls, serverArgs);
    }

    /** A MariaDB of the caller's own. Arguments look like {@code --lower-case-table-names=1}. */
    public static TestServer newMariadb(String... serverArgs) {
        return new TestServer(Product.MARIADB, false, null, null, serverArgs);
    }

    /** Likewise, and it offers TLS. */
    public static TestServer newMariadb(ServerTls tls, String... serverArgs) {
        return new TestServer(Product.MARIADB, false, null, tls, serverArgs);
    }

    /** A PostgreSQL from this machine's binaries, with its data in a folder that the caller removes. */
    public static TestServer newPostgresIn(Path data, String... serverArgs) {
        return new TestServer(Product.POSTGRES, false, data, null, serverArgs);
    }

    /** A MariaDB likewise. */
    public static TestServer newMariadbIn(Path data, String... serverArgs) {
        return new TestServer(Product.MARIADB, false, data, null, serverArgs);
    }

    private static String newPassword() {
        return Leaks.MARK + UUID.randomUUID().toString().replace("-", "");
    }

    private static synchronized TestServer shared(Product product) {
        return SHARED.computeIfAbsent(product, key -> new TestServer(key, true, null, null));
    }

    public String host() {
        return HOST;
    }

    public int port() {
        return port;
    }

    /** Creates an empty database named {@code <prefix>_<number>}, in lower case. */
    public TestDatabase newDatabase(String prefix) {
        String name = prefix.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_") + "_" + DATABASES.incrementAndGet();
        database(product.adminDatabase()).execute("CREATE DATABASE " + name);
        return database(name);
    }

    /** Starts a stopped server, on the same port and with the same data, and waits until it takes logins. */
    public synchronized void start() {
        if (running && host.isAlive()) {
            return;
        }
        host.start();
        running = true;
        Await.until(product.scheme + " takes logins on port " + port, this::takesLogins);
    }

    /** Ends the server and all its sessions, and keeps its data. */
    public synchronized void stop() {
        requirePrivate();
        if (running) {
            host.stop();
            running = false;
        }
    }

    /** Ends the server with no shutdown, so that its next start has to recover. */
    public synchronized void crash() {
        requirePrivate();
        host.crash();
        running = false;
    }

    public boolean isAlive() {
        return host.isAlive();
    }

    public String log() {
        return host.log();
    }

    @Override
    public void close() {
        requirePrivate();
        destroy();
    }

    private synchronized void destroy() {
        if (!destroyed) {
            destroyed = true;
            host.destroy();
        }
    }

    private void requirePrivate() {
        if (shared) {
            throw new IllegalStateException("Other tests use this server. Stop one from newPostgres or newMariadb.");
        }
    }

    private boolean takesLogins() {
        if (!host.isAlive()) {
            throw new IllegalStateException("The test server exited:\n" + host.log());
        }
        try (Connection connection = database(product.adminDatabase()).connect()) {
            return connection.isValid(0);
        } catch (SQLException notYet) {
            return false;
        }
    }

    /** A database that the caller has created, under a name that must not vary. */
    public TestDatabase database(String name) {
        return new TestDatabase(product, port, password, name);
    }

    /**
     * A port for a server that is about to start. A closed connection lingers on it for a minute, so that the system
     * gives it to no other test meanwhile. A server can take it all the same, as it does after a restart.
     */
    public static int freePort() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var listener = new ServerSocket(0, 1, loopback);
                var client = new Socket(loopback, listener.getLocalPort())) {
            // The end that closes first is the one that lingers.
            listener.accept().close();
            return client.getPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
