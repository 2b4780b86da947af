package dev.landfall.engine.transform;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.PruneRequest;
import dev.landfall.core.ledger.RejectQuery;
import dev.landfall.core.ledger.StoredReject;
import dev.landfall.core.ledger.TableStatus;
import dev.landfall.core.name.Digest;
import dev.landfall.engine.connection.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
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

    /**
     * Removes the old files of the rejects that are about to be pruned, and counts them. A file that no reject of this
     * ledger names stays, since it may be another target's.
     */
    public static long prune(Ledger ledger, PruneRequest request) {
        if (!Files.isDirectory(folder())) {
            return 0;
        }
        Set<String> named = new HashSet<>();
        Set<String> needed = new HashSet<>();
        RejectQuery all = new RejectQuery(
                ledger.status().stream().map(TableStatus::target).toList(), true, Long.MAX_VALUE);
        ledger.rejects(all, stored -> {
            boolean stays = stored.state() == StoredReject.State.OPEN && !request.openRejectsToo();
            for (Matcher name = NAME.matcher(stored.reject().reason()); name.find(); ) {
                (stays ? needed : named).add(name.group(1));
            }
        });
        named.removeAll(needed);
        Instant limit = Instant.now().minus(request.olderThan());
        long removed = 0;
        for (String name : named) {
            Path file = folder().resolve(name);
            try {
                if (Files.exists(file)
                        && Files.getLastModifiedTime(file).toInstant().isBefore(limit)
                        && (request.dryRun() || Files.deleteIfExists(file))) {
                    removed++;
                }
            } catch (IOException e) {
                throw new LandfallException(
                        LandfallException.Kind.FAILED, "%s cannot be removed (%s).".formatted(file, e), e);
            }
        }
        return removed;
    }
}
