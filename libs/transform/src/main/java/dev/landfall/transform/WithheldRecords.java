package dev.landfall.transform;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the records that could not be parsed and may hold a value which is to be masked or left out. Each gets a file in
 * Landfall's home, which its reject names. Not thread-safe.
 *
 * <p>A file is named by its content, so a record that comes again takes no more room. The digest is salted, since the name
 * goes into the ledger, where a plain one would let a reader test guesses at the content.
 */
public final class WithheldRecords {
    private static final String FOLDER = "withheld";
    private static final Pattern NAME = Pattern.compile("/" + FOLDER + "/(\\p{XDigit}{32})\\b");

    private final boolean dryRun;
    private final Map<Path, byte[]> unwritten = new HashMap<>();
    private byte @Nullable [] salt;

    /** @param dryRun whether to keep nothing */
    public WithheldRecords(boolean dryRun) {
        this.dryRun = dryRun;
    }

    private static Path folder() {
        return Home.path().toAbsolutePath().resolve(FOLDER);
    }

    /** The file that will have the record after the next {@link #flush}. */
    Optional<Path> add(byte[] record) {
        if (dryRun) {
            return Optional.empty();
        }
        MessageDigest digest = Digest.sha256();
        digest.update(salt());
        Path file = folder().resolve(HexFormat.of().formatHex(digest.digest(record), 0, 16));
        unwritten.put(file, record);
        return Optional.of(file);
    }

    private byte[] salt() {
        Path file = folder().resolve(".salt");
        try {
            if (salt == null && !Files.exists(file)) {
                Home.write(file, UUID.randomUUID().toString());
                force(Home.path());
            }
            salt = salt == null ? Files.readAllBytes(file) : salt;
            return salt;
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    /** Puts the records on disk. Call it before their rejects can be committed, and so before a broker is acknowledged. */
    public void flush() {
        if (unwritten.isEmpty()) {
            return;
        }
        try {
            for (Map.Entry<Path, byte[]> record : unwritten.entrySet()) {
                Home.write(record.getKey(), record.getValue());
            }
            force(folder());
            unwritten.clear();
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    private static void force(Path folder) throws IOException {
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
    }

    private static LandfallException noRoom(IOException cause) {
        return new LandfallException(
                LandfallException.Kind.FAILED,
                "A record that cannot be parsed must be kept in %s, which failed (%s). Make room there, or set LANDFALL_HOME to a folder that can be written."
                        .formatted(folder(), cause),
                cause);
    }

    /** The files that the reason of a reject names. */
    public static List<Path> namedIn(String reason) {
        return NAME.matcher(reason)
                .results()
                .map(name -> folder().resolve(name.group(1)))
                .toList();
    }

    public static boolean exist() {
        return Files.isDirectory(folder());
    }
}
