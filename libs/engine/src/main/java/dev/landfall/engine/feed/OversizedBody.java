package dev.landfall.engine.feed;

import dev.landfall.core.name.Digest;
import dev.landfall.engine.connection.Home;
import dev.landfall.engine.options.MessageOptions;
import dev.landfall.engine.options.Options;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.UUID;

/** The body of a message past the size limit, on its way to a file, so that it is neither held in memory nor lost. */
public final class OversizedBody implements AutoCloseable {
    private static final int USUAL_LIMIT = 16 << 20;

    private final Path draft = Home.path().resolve("oversized").resolve("." + UUID.randomUUID() + ".draft");
    private final MessageDigest digest = Digest.sha256();
    private long size;

    /** The most bytes that a broker's message may have. */
    public static int limit(Options options) {
        return options.get(MessageOptions.MAX_MESSAGE_SIZE).orElse(USUAL_LIMIT);
    }

    public void add(byte[] part) throws IOException {
        try {
            if (size == 0) {
                Home.makeFolderOf(draft);
            }
            Files.write(draft, part, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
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
        try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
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
        draft.toFile().delete();
    }
}
