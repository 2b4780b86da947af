package dev.landfall.connector.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** The folder of Landfall's local state, which only its owner can read. */
public final class Home {
    private static final String FORMAT = "1";

    private Home() {}

    /** {@code $LANDFALL_HOME}, or else {@code ~/.landfall}. Refuses one that a later Landfall has changed. */
    public static Path path() {
        String chosen = System.getenv("LANDFALL_HOME");
        Path home = chosen != null && !chosen.isEmpty()
                ? Path.of(chosen)
                : Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")), ".landfall");
        String format = format(home);
        if (!format.equals(FORMAT)) {
            throw LandfallException.usage(
                    "%s has format %s, but this Landfall knows only %s. Upgrade Landfall, or set LANDFALL_HOME to another folder."
                            .formatted(home, format, FORMAT));
        }
        return home;
    }

    /** Later formats name themselves in a file. A home that cannot be read fails where it is used, if it is. */
    private static String format(Path home) {
        try {
            String text = Files.readString(home.resolve("format")).strip();
            return text.matches("\\d{1,9}") ? text : FORMAT;
        } catch (IOException e) {
            return FORMAT;
        }
    }

    /** Replaces a file in one step. No one else can read it at any moment. */
    public static void write(Path file, String text) throws IOException {
        write(file, text.getBytes(UTF_8));
    }

    /** Likewise for bytes. */
    public static void write(Path file, byte[] bytes) throws IOException {
        Path folder = makeFolderOf(file);
        Path draft = Files.createTempFile(
                folder,
                ".",
                ".draft",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Locks a file until its channel is closed or this process ends, however it does. Empty if the lock is taken. */
    public static Optional<FileChannel> lock(Path file) throws IOException {
        makeFolderOf(file);
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() != null) {
                return Optional.of(channel);
            }
        } catch (OverlappingFileLockException inThisProcess) {
            // It is taken all the same.
        }
        channel.close();
        return Optional.empty();
    }

    public static Path makeFolderOf(Path file) throws IOException {
        return Files.createDirectories(
                requireNonNull(file.toAbsolutePath().getParent()),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
}
