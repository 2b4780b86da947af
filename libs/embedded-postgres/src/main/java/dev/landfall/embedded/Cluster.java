package dev.landfall.embedded;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.util.Retry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** The warehouse's files and its server. Only the holder of the {@link Users} gate may create, start or stop it. */
final class Cluster {
    static final String HOST = "127.0.0.1";
    static final String USER = "landfall";

    /** Long enough for recovery after a crash in the middle of a large load. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** A start can lose its port, or meet the last processes of a killed server. Both pass quickly. */
    private static final Retry STARTS =
            Retry.linear(Duration.ofMillis(200), Duration.ofSeconds(1)).maxAttempts(5);

    private final Binaries binaries;
    private final Path folder;
    private final Path data;
    private final Path log;

    private Cluster(Binaries binaries, Path folder) {
        this.binaries = binaries;
        this.folder = folder;
        this.data = folder.resolve("data");
        this.log = folder.resolve("server.log");
    }

    static Path folder(Path home) {
        return home.resolve("warehouse");
    }

    static Cluster in(Path home) throws IOException {
        Binaries binaries = Binaries.in(home);
        Folders.createIfMissing(folder(home), draft -> new Cluster(binaries, draft).initialize());
        return new Cluster(binaries, folder(home));
    }

    String password() throws IOException {
        return Files.readString(folder.resolve("password")).strip();
    }

    /** Adopts the running server or starts one, and returns its port. */
    int ensureRunning() throws IOException {
        long begun = System.nanoTime();
        Retry.Attempts starts = STARTS.start();
        while (System.nanoTime() - begun < PATIENCE.toNanos()) {
            Optional<Server> server = liveServer();
            if (server.isEmpty()) {
                start(starts);
            } else if (server.get().ready()) {
                return server.get().port();
            } else {
                LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            }
        }
        throw new IOException("the server is not ready after " + PATIENCE.toMinutes() + " minutes; see " + log);
    }

    void stop() throws IOException {
        if (liveServer().isPresent()) {
            control("stop", "--mode=fast");
        }
    }

    private void initialize() throws IOException {
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        Path password = folder.resolve("password");
        Home.write(password, HexFormat.of().formatHex(secret));
        binaries.run(
                "initdb",
                "--pgdata=" + data,
                "--username=" + USER,
                "--pwfile=" + password,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8",
                "--set=listen_addresses=" + HOST,
                "--set=unix_socket_directories=");
    }

    private void start(Retry.Attempts attempts) throws IOException {
        Files.deleteIfExists(log);
        try {
            control("start", "--log=" + log, "--options=-p " + freePort());
        } catch (IOException e) {
            if (!attempts.canRetry()) {
                String cause = lines(log).stream()
                        .filter(line -> line.contains("FATAL") || line.contains("PANIC"))
                        .findFirst()
                        .orElse(e.getMessage());
                throw new IOException(cause + "; see " + log, e);
            }
            LockSupport.parkNanos(attempts.countFailure().toNanos());
        }
    }

    private void control(String action, String... options) throws IOException {
        var arguments =
                new ArrayList<>(List.of(action, "--pgdata=" + data, "--silent", "--timeout=" + PATIENCE.toSeconds()));
        arguments.addAll(List.of(options));
        binaries.run("pg_ctl", arguments.toArray(String[]::new));
    }

    /** Reads postmaster.pid, whose first line is the process id, fourth the port and eighth the state. */
    private Optional<Server> liveServer() throws IOException {
        Path pidFile = data.resolve("postmaster.pid");
        List<String> lines = lines(pidFile);
        if (lines.isEmpty()) {
            discardIfLeftEmpty(pidFile);
            return Optional.empty();
        }
        Optional<ProcessHandle> process =
                ProcessHandle.of(Long.parseLong(lines.get(0).strip()));
        if (process.isEmpty()) {
            return Optional.empty();
        }
        if (!process.get().info().commandLine().orElse("").contains("bin/postgres")) {
            // The id now belongs to a zombie or, after a reboot, to a stranger. PostgreSQL would take it for itself.
            Files.deleteIfExists(pidFile);
            return Optional.empty();
        }
        boolean ready = lines.size() >= 8 && lines.get(7).strip().equals("ready");
        return Optional.of(
                new Server(ready, ready ? Integer.parseInt(lines.get(3).strip()) : 0));
    }

    /** A server killed between creating the file and filling it leaves one that PostgreSQL refuses to replace. */
    private static void discardIfLeftEmpty(Path pidFile) throws IOException {
        if (Files.exists(pidFile)) {
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            if (lines(pidFile).isEmpty()) {
                Files.deleteIfExists(pidFile);
            }
        }
    }

    private static List<String> lines(Path file) throws IOException {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private record Server(boolean ready, int port) {}
}
