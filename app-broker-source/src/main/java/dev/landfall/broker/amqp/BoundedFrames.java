package dev.landfall.broker.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.SocketFrameHandler;
import dev.landfall.core.name.Digest;
import dev.landfall.engine.connection.Home;
import dev.landfall.engine.options.MessageOptions;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a connection's frames, and streams the body of an {@link Oversized} message to a file. The client would gather
 * it in memory, or else drop its connection each time that the message came.
 */
final class BoundedFrames extends SocketFrameHandler {
    /** A content header has its class and weight, and then the body's size. */
    private static final int SIZE_AT = 4;

    private final int limit;
    private final Path folder;
    private final Map<Integer, Body> underWay = new ConcurrentHashMap<>();
    private @Nullable Frame standIn;

    BoundedFrames(Socket socket, int limit, Path folder) throws IOException {
        super(socket);
        this.limit = limit;
        this.folder = folder;
    }

    @Override
    public @Nullable Frame readFrame() throws IOException {
        Frame ready = standIn;
        standIn = null;
        while (ready == null) {
            Frame frame = super.readFrame();
            if (frame == null) {
                return null;
            }
            try {
                ready = sift(frame);
            } catch (IOException e) {
                // Only the innermost cause is shown.
                throw new IOException("a message past %s cannot be kept in %s (%s)"
                        .formatted(MessageOptions.MAX_MESSAGE_SIZE, folder, e));
            }
        }
        return ready;
    }

    /** What the client is to see of a frame, if anything. */
    private @Nullable Frame sift(Frame frame) throws IOException {
        int channel = frame.getChannel();
        Body body = underWay.get(channel);
        if (frame.getType() == AMQP.FRAME_HEADER
                && ByteBuffer.wrap(frame.getPayload()).getLong(SIZE_AT) > limit) {
            underWay.put(channel, new Body(frame.getPayload()));
            return null;
        } else if (frame.getType() != AMQP.FRAME_BODY || body == null) {
            return frame;
        } else if (!body.add(frame.getPayload())) {
            return null;
        }
        byte[] notice = body.keep().body();
        underWay.remove(channel);
        standIn = new Frame(AMQP.FRAME_BODY, channel, notice);
        return new Frame(
                AMQP.FRAME_HEADER,
                channel,
                body.header.putLong(SIZE_AT, notice.length).array());
    }

    @Override
    public void close() {
        super.close();
        underWay.values().forEach(body -> body.draft.toFile().delete());
    }

    private final class Body {
        final ByteBuffer header;
        final Path draft;
        private final MessageDigest digest = Digest.sha256();
        private long size;

        Body(byte[] header) throws IOException {
            this.header = ByteBuffer.wrap(header);
            this.draft = Files.createTempFile(Home.makeFolderOf(folder.resolve("draft")), ".", ".draft");
        }

        /** Tells whether that was the last of it. */
        boolean add(byte[] part) throws IOException {
            Files.write(draft, part, StandardOpenOption.APPEND);
            digest.update(part);
            size += part.length;
            return size >= header.getLong(SIZE_AT);
        }

        /** The file is named by its content, so a message that comes again takes no more room. */
        Oversized keep() throws IOException {
            try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Path file = folder.resolve(HexFormat.of().formatHex(digest.digest()));
            return new Oversized(size, Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE));
        }
    }
}
