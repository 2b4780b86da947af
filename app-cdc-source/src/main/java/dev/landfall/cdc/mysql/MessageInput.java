package dev.landfall.cdc.mysql;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Reads one message of MySQL's protocol after another. A long message comes in several packets, which this joins. */
final class MessageInput extends InputStream {
    /** A packet of this size is followed by another of the same message. */
    private static final int FULL_PACKET = 0xFFFFFF;

    private final InputStream socket;
    private final byte[] scratch = new byte[4096];
    private int left;
    private boolean continued;

    MessageInput(InputStream socket) {
        this.socket = socket;
    }

    /** Passes over the rest of this message, and begins the next. */
    void nextMessage() throws IOException {
        while (read(scratch, 0, scratch.length) >= 0) {
            // Nothing needs these bytes, which are usually an event's checksum.
        }
        continued = true;
    }

    @Override
    public int read() throws IOException {
        return read(scratch, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(scratch[0]);
    }

    @Override
    public int read(byte[] into, int at, int most) throws IOException {
        while (left == 0 && continued) {
            byte[] header = socket.readNBytes(4);
            if (header.length < 4) {
                throw closed();
            }
            left = (int) Numbers.littleEndian(header, 0, 3);
            continued = left == FULL_PACKET;
        }
        if (left == 0) {
            return -1;
        }
        int count = socket.read(into, at, Math.min(most, left));
        if (count < 0) {
            throw closed();
        }
        left -= count;
        return count;
    }

    static EOFException closed() {
        return new EOFException("the source has closed the connection");
    }
}
