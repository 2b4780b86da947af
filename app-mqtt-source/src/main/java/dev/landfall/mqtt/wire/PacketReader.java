package dev.landfall.mqtt.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.messages.OversizedBody;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the packets that a subscriber gets. No length that a broker states is trusted with memory. */
final class PacketReader {
    private static final int CONNACK = 2;
    private static final int PUBLISH = 3;
    private static final int PUBREL = 6;
    private static final int SUBACK = 9;
    private static final int UNSUBACK = 11;
    private static final int PINGRESP = 13;
    private static final int DISCONNECT = 14;

    /** The most that is read at once of a payload that is too large. */
    private static final int PART_BYTES = 64 * 1024;

    private final DataInputStream in;
    private final Version version;
    private final int payloadLimit;
    private int left;

    PacketReader(InputStream in, Version version, int payloadLimit) {
        this.in = new DataInputStream(new BufferedInputStream(in, 64 * 1024));
        this.version = version;
        this.payloadLimit = payloadLimit;
    }

    ConnAck welcome() throws IOException {
        if (header() != CONNACK << 4) {
            throw new ProtocolException("the answer is not MQTT");
        }
        boolean resumed = (number(1) & 1) != 0;
        int code = (int) number(1);
        Map<Integer, Long> numbers = new HashMap<>();
        if (left > 0) {
            varying();
        }
        while (left > 0) {
            int id = (int) number(1);
            switch (id) {
                case 0x24, 0x25, 0x28, 0x29, 0x2A -> numbers.put(id, number(1));
                case 0x13, 0x21, 0x22 -> numbers.put(id, number(2));
                case 0x11, 0x27 -> numbers.put(id, number(4));
                case 0x26 -> {
                    skip((int) number(2));
                    skip((int) number(2));
                }
                default -> skip((int) number(2));
            }
        }
        return new ConnAck(code, resumed, numbers);
    }

    /** The next packet, or null for one that only shows that the broker is there. */
    @Nullable
    Incoming next() throws IOException {
        int header = header();
        Incoming packet = switch (header >> 4) {
            case PUBLISH -> message(header);
            case PUBREL -> new Incoming.Release((int) number(2));
            case SUBACK -> granted();
            case UNSUBACK -> new Incoming.Unsubscribed();
            case PINGRESP -> null;
            case DISCONNECT -> ended(left > 0 ? (int) number(1) : 0);
            default -> throw malformed();
        };
        skip(left);
        return packet;
    }

    private static Incoming ended(int code) {
        return new Incoming.Ended(Reasons.of(code), code == Reasons.TAKEN_OVER);
    }

    private Incoming message(int header) throws IOException {
        int qos = (header >> 1) & 3;
        if (qos == 3) {
            throw malformed();
        }
        String topic = new String(bytes((int) number(2)), UTF_8);
        int id = qos == 0 ? 0 : (int) number(2);
        skipProperties();
        String oversized = left > payloadLimit ? setAside() : null;
        return new Incoming.Message(
                topic, bytes(left), oversized, qos, id, (header & 8) != 0, (header & 1) != 0, Instant.now());
    }

    private String setAside() throws IOException {
        try (OversizedBody body = new OversizedBody()) {
            while (left > 0) {
                body.add(bytes(Math.min(left, PART_BYTES)));
            }
            return body.keep();
        }
    }

    private Incoming granted() throws IOException {
        skip(2);
        skipProperties();
        List<Integer> codes = new ArrayList<>();
        while (left > 0 && codes.size() < PART_BYTES) {
            codes.add((int) number(1));
        }
        return new Incoming.Granted(codes);
    }

    private void skipProperties() throws IOException {
        if (version == Version.V5) {
            skip(varying());
        }
    }

    private int header() throws IOException {
        int header = in.readUnsignedByte();
        left = Integer.MAX_VALUE;
        left = varying();
        return header;
    }

    private int varying() throws IOException {
        int value = 0;
        for (int shift = 0; shift < 28; shift += 7) {
            int next = (int) number(1);
            value |= (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw malformed();
    }

    private long number(int width) throws IOException {
        use(width);
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = (value << 8) | in.readUnsignedByte();
        }
        return value;
    }

    private byte[] bytes(int length) throws IOException {
        use(length);
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    private void skip(int length) throws IOException {
        use(length);
        in.skipNBytes(length);
    }

    private void use(int length) throws ProtocolException {
        if (length > left) {
            throw malformed();
        }
        left -= length;
    }

    private static ProtocolException malformed() {
        return new ProtocolException("it sent a malformed packet");
    }
}
