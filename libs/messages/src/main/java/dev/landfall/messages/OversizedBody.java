package dev.landfall.messages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import java.io.File;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes the body of a message that is over the size limit to a file, so that it is neither held in memory nor lost.
 * The draft file is locked while it is written, so an unlocked draft has been left by a process that died.
 */
public final class OversizedBody implements AutoCloseable {

    /** Starts the names of this process's drafts. Merely trying the lock of one would release it. */
    private static final String OWN = "." + UUID.randomUUID() + "-";

    private final Path draft = folder().resolve(OWN + UUID.randomUUID() + ".draft");
    private final MessageDigest digest = Digest.sha256();
    private @Nullable FileChannel channel;
    private long size;

    /** The most bytes that a broker's message may have. */
    public static int limit(Options options) {
        return options.value(MessageOptions.MAX_MESSAGE_SIZE);
    }

    private static Path folder() {
        return Home.path().resolve("oversized");
    }

    /** An empty draft may be about to be locked, and takes no room. */
    public static void removeAbandonedDrafts() {
        File[] drafts = folder().toFile().listFiles((folder, name) -> name.endsWith(".draft") && !name.startsWith(OWN));
        for (File draft : requireNonNullElse(drafts, new File[0])) {
            try (FileChannel channel = FileChannel.open(draft.toPath(), StandardOpenOption.WRITE)) {
                if (channel.size() > 0 && channel.tryLock() != null) {
                    Files.delete(draft.toPath());
                }
            } catch (IOException | OverlappingFileLockException e) {
                // It has just been kept or removed, or else is left for the next start.
            }
        }
    }

    public void add(byte[] part) throws IOException {
        try {
            if (channel == null) {
                channel = Home.lock(draft).orElseThrow();
            }
            Channels.newOutputStream(channel).write(part);
        } catch (IOException e) {
            throw noRoom(e);
        }
        digest.update(part);
        size += part.length;
    }

    public long size() {
        return size;
    }

    /** Gives its reject's reason. The file is named by its content, so a message that comes again takes no more room. */
    public String keep() throws IOException {
        Path file = draft.resolveSibling(HexFormat.of().formatHex(digest.digest()));
        try (FileChannel written = requireNonNull(channel)) {
            written.force(true);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw noRoom(e);
        }
        return "A message has %s bytes, more than %s allows. Its body is kept in %s."
                .formatted(size, MessageOptions.MAX_MESSAGE_SIZE, file);
    }

    /** It has no cause, since a lost connection is told by its innermost. */
    private IOException noRoom(IOException why) {
        return new IOException("a message past %s cannot be kept in %s (%s)"
                .formatted(MessageOptions.MAX_MESSAGE_SIZE, draft.getParent(), why));
    }

    /** Removes what has not been kept. */
    @Override
    public void close() {
        try (FileChannel unused = channel) {
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            // The next start removes it.
        }
    }
}
