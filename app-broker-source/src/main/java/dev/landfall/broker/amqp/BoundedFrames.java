package dev.landfall.broker.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.SocketFrameHandler;
import dev.landfall.messages.OversizedBody;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a connection's frames, and streams the body of an oversized message to a file. The client would gather it in
 * memory, or else drop its connection each time that the message came.
 */
final class BoundedFrames extends SocketFrameHandler {
    /** A content header has its class and weight, and then the body's size. */
    private static final int SIZE_AT = 4;

    /** Starts the body that the client gets in its place. No publisher can know it. */
    private static final String MARK = UUID.randomUUID().toString();

    private record Diverted(ByteBuffer header, OversizedBody body) {}

    private final int limit;
    private final Map<Integer, Diverted> underWay = new ConcurrentHashMap<>();
    private @Nullable Frame standIn;

    BoundedFrames(Socket socket, int limit) throws IOException {
        super(socket);
        this.limit = limit;
    }

    /** Why a message is a reject, if this is not its own body. */
    static Optional<String> refusal(byte[] body) {
        return new String(body, 0, Math.min(body.length, MARK.length()), UTF_8).equals(MARK)
                ? Optional.of(new String(body, UTF_8).substring(MARK.length()))
                : Optional.empty();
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
            ready = filter(frame);
        }
        return ready;
    }

    /** What the client is to see of a frame, if anything. */
    private @Nullable Frame filter(Frame frame) throws IOException {
        int channel = frame.getChannel();
        Diverted message = underWay.get(channel);
        if (frame.getType() == AMQP.FRAME_HEADER
                && ByteBuffer.wrap(frame.getPayload()).getLong(SIZE_AT) > limit) {
            underWay.put(channel, new Diverted(ByteBuffer.wrap(frame.getPayload()), new OversizedBody()));
            return null;
        } else if (frame.getType() != AMQP.FRAME_BODY || message == null) {
            return frame;
        }
        message.body().add(frame.getPayload());
        if (message.body().size() < message.header().getLong(SIZE_AT)) {
            return null;
        }
        byte[] notice = (MARK + message.body().keep()).getBytes(UTF_8);
        underWay.remove(channel);
        standIn = new Frame(AMQP.FRAME_BODY, channel, notice);
        return new Frame(
                AMQP.FRAME_HEADER,
                channel,
                message.header().putLong(SIZE_AT, notice.length).array());
    }

    @Override
    public void close() {
        super.close();
        underWay.values().forEach(message -> message.body().close());
    }
}
