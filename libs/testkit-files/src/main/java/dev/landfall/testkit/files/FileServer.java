package dev.landfall.testkit.files;

import dev.landfall.testkit.Leaks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A real server of files on loopback, over a temporary folder that tests may read and write directly.
 *
 * <pre>{@code
 * try (FileServer server = FileServer.start(FileServer.Kind.SFTP)) {
 *     Files.writeString(server.folder().resolve("orders.csv"), "id\n1\n");
 *     sync(server.url("orders*.csv"));
 * }
 * }</pre>
 */
public abstract sealed class FileServer implements AutoCloseable permits SftpServer, FtpServer, S3Server {
    public static final String USER = "partner";
    public static final String PASSWORD = Leaks.PASSWORD;

    static final String HOST = "127.0.0.1";

    /** S3 runs in a process of its own, and takes seconds to start. */
    public enum Kind {
        SFTP,
        FTP,
        FTPS,
        S3
    }

    /** Holds the served folder, and the server's own files. */
    final Path directory;

    FileServer() {
        try {
            directory = Files.createTempDirectory("landfall-files");
            Files.createDirectories(folder());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static FileServer start(Kind kind) {
        return switch (kind) {
            case SFTP -> new SftpServer();
            case FTP -> new FtpServer(false, true);
            case FTPS -> new FtpServer(true, true);
            case S3 -> new S3Server();
        };
    }

    /** What the server shows as its root. */
    public final Path folder() {
        return directory.resolve("served").resolve("bucket");
    }

    /** The URL of a path within the {@link #folder}, with the password and all that it takes to trust the server. */
    public final String url(String path) {
        return url(path, port());
    }

    /** Likewise, but through a relay on another port. */
    public abstract String url(String path, int port);

    public abstract int port();

    abstract void stop() throws IOException;

    @Override
    public final void close() {
        try {
            stop();
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String javaTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
