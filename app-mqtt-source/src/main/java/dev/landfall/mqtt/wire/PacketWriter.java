package dev.landfall.mqtt.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** Writes the packets that a subscriber sends. Thread-safe. */
public final class PacketWriter {
    private static final int CONNECT = 0x10;
    private static final int PUBACK = 0x40;
    private static final int PUBREC = 0x50;
    private static final int PUBCOMP = 0x70;
    private static final int SUBSCRIBE = 0x82;
    private static final int UNSUBSCRIBE = 0xA2;
    private static final int PINGREQ = 0xC0;
    private static final int DISCONNECT = 0xE0;

    /** Half of all ids, so that a broker never runs out of them. */
    private static final int RECEIVE_MAXIMUM = 32_768;

    private static final int RETAINED_ONLY_IF_NEW = 0x10;

    private final OutputStream out;
    private final Version version;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final DataOutputStream body = new DataOutputStream(bytes);

    PacketWriter(OutputStream out, Version version) {
        this.out = new BufferedOutputStream(out, 64 * 1024);
        this.version = version;
    }

    synchronized void connect(Login login, int keepAliveSeconds) throws IOException {
        text("MQTT");
        body.write(version.level);
        // MQTT 3.1.1 has no password without a user.
        String user = login.user() == null && login.password() != null && version == Version.V3 ? "" : login.user();
        body.write((user == null ? 0 : 0x80) | (login.password() == null ? 0 : 0x40) | (login.persistent() ? 0 : 0x02));
        body.writeShort(keepAliveSeconds);
        if (version == Version.V5) {
            body.write(8);
            body.write(ConnAck.SESSION_EXPIRY);
            body.writeInt((int) login.expirySeconds());
            body.write(ConnAck.RECEIVE_MAXIMUM);
            body.writeShort(RECEIVE_MAXIMUM);
        }
        for (String field : Arrays.asList(login.clientId(), user, login.password())) {
            if (field != null) {
                text(field);
            }
        }
        send(CONNECT);
        flush();
    }

    /**
     * The next is not sent before this one has been answered, so one id serves for all.
     *
     * @param allRetained whether retained messages are wanted of a filter that the session has already
     */
    public synchronized void subscribe(List<String> filters, int qos, boolean allRetained) throws IOException {
        request(1);
        for (String filter : filters) {
            text(filter);
            body.write(qos | (version == Version.V5 && !allRetained ? RETAINED_ONLY_IF_NEW : 0));
        }
        send(SUBSCRIBE);
    }

    public synchronized void unsubscribe(List<String> filters) throws IOException {
        request(2);
        for (String filter : filters) {
            text(filter);
        }
        send(UNSUBSCRIBE);
    }

    /** Tells the broker that a message of QoS 1 or 2 need not be sent again. */
    public synchronized void acknowledge(Incoming.Message message) throws IOException {
        body.writeShort(message.id());
        send(message.qos() == 1 ? PUBACK : PUBREC);
    }

    /** Lets the broker use a message's id for another. */
    public synchronized void complete(Incoming.Release release) throws IOException {
        body.writeShort(release.id());
        send(PUBCOMP);
    }

    synchronized void ping() throws IOException {
        send(PINGREQ);
        flush();
    }

    synchronized void disconnect() throws IOException {
        send(DISCONNECT);
        flush();
    }

    public synchronized void flush() throws IOException {
        out.flush();
    }

    private void request(int id) throws IOException {
        body.writeShort(id);
        if (version == Version.V5) {
            body.write(0);
        }
    }

    private void text(String text) throws IOException {
        byte[] utf8 = text.getBytes(UTF_8);
        body.writeShort(utf8.length);
        body.write(utf8);
    }

    private void send(int header) throws IOException {
        try {
            out.write(header);
            int length = bytes.size();
            for (; length > 0x7F; length >>= 7) {
                out.write(length | 0x80);
            }
            out.write(length);
            bytes.writeTo(out);
        } finally {
            bytes.reset();
        }
    }
}
