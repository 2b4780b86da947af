package dev.landfall.cdc.mysql;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.landfall.connector.error.LandfallException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.InflaterInputStream;

/**
 * Turns the events that a server sends into plain ones, with no checksum and no compression. A header keeps the length and
 * the end that its event has in the server's file.
 */
final class EventUnpacker {
    static final int HEADER = 19;
    static final int TYPE_AT = 4;
    static final int LENGTH_AT = 9;
    static final int END_AT = 13;

    private static final int CHECKSUM = 4;
    private static final int TRANSACTION_PAYLOAD = 40;

    private static final int LAST_FIELD = 0;
    private static final int SIZE_FIELD = 1;
    private static final int ALGORITHM_FIELD = 2;
    private static final int ZSTD = 0;
    private static final int UNCOMPRESSED = 255;

    /** For each type of MariaDB's compressed statements and rows, the plain type. */
    private static final Map<Integer, Integer> PLAIN_TYPES =
            Map.of(165, BinlogReader.QUERY, 166, 23, 167, 24, 168, 25, 169, 30, 170, 31, 171, 32);

    @FunctionalInterface
    interface Receiver {
        void accept(byte[] event) throws IOException;
    }

    private final Receiver receiver;
    private boolean checksums;

    EventUnpacker(Receiver receiver) {
        this.receiver = receiver;
    }

    /** Reads one of the server's events, but perhaps not its checksum. */
    void read(InputStream in) throws IOException {
        byte[] header = extend(new byte[0], HEADER, in);
        int type = Byte.toUnsignedInt(header[TYPE_AT]);
        switch (type) {
            case TRANSACTION_PAYLOAD -> readTransaction(header, new ByteArrayInputStream(in));
            case BinlogReader.FORMAT -> {
                byte[] event = extend(header, length(header), in);
                checksums = event[event.length - CHECKSUM - 1] != 0;
                receiver.accept(event);
            }
            case BinlogReader.ROTATE, BinlogReader.HEARTBEAT ->
                receiver.accept(withoutAnyChecksum(extend(header, length(header), in)));
            default -> {
                byte[] event = extend(header, length(header) - (checksums ? CHECKSUM : 0), in);
                Integer plainType = PLAIN_TYPES.get(type);
                receiver.accept(plainType == null ? event : inflate(event, plainType));
            }
        }
    }

    /** MySQL compresses all of a transaction's events into one. They are passed on as they arrive, so that it is never held whole. */
    private void readTransaction(byte[] outerHeader, ByteArrayInputStream payload) throws IOException {
        int size = 0;
        int algorithm = UNCOMPRESSED;
        for (int field = payload.readPackedInteger(); field != LAST_FIELD; field = payload.readPackedInteger()) {
            ByteBuffer value = ByteBuffer.wrap(payload.read(payload.readPackedInteger()));
            if (field == SIZE_FIELD) {
                size = Numbers.count(value);
            } else if (field == ALGORITHM_FIELD) {
                algorithm = Numbers.count(value);
            }
        }
        if (algorithm != ZSTD && algorithm != UNCOMPRESSED) {
            throw LandfallException.failed(
                    "The source's log has a transaction that is compressed by another algorithm than zstd.");
        }
        payload.enterBlock(size);
        try (InputStream events = new BufferedInputStream(
                algorithm == ZSTD ? new ZstdInputStreamNoFinalizer(payload, RecyclingBufferPool.INSTANCE) : payload)) {
            for (byte[] header = events.readNBytes(HEADER); header.length > 0; header = events.readNBytes(HEADER)) {
                System.arraycopy(outerHeader, END_AT, header, END_AT, Integer.BYTES);
                receiver.accept(extend(header, length(header), events));
            }
        }
    }

    /** MariaDB compresses the end of an event with zlib. Before that come a byte that counts the bytes of its length, and that length. */
    private static byte[] inflate(byte[] event, int plainType) throws IOException {
        int start = compressedFrom(ByteBuffer.wrap(event).order(ByteOrder.LITTLE_ENDIAN), plainType);
        int lengthBytes = event[start] & 7;
        int length = (int) Numbers.bigEndian(event, start + 1, lengthBytes);
        int data = start + 1 + lengthBytes;
        try (InputStream in =
                new InflaterInputStream(new java.io.ByteArrayInputStream(event, data, event.length - data))) {
            byte[] plain = extend(Arrays.copyOf(event, start), start + length, in);
            plain[TYPE_AT] = (byte) plainType;
            return plain;
        }
    }

    /** Where a statement's text begins, or the first of an event's rows. */
    private static int compressedFrom(ByteBuffer event, int plainType) {
        event.position(HEADER + 8);
        if (plainType == BinlogReader.QUERY) {
            int database = Byte.toUnsignedInt(event.get());
            event.getShort();
            int variables = Short.toUnsignedInt(event.getShort());
            return event.position() + variables + database + 1;
        }
        RowsType type = RowsType.of(plainType).orElseThrow();
        type.skipExtras(event);
        int bitmap = (Numbers.count(event) + 7) / 8;
        return event.position() + (type.kind() == TableMap.Kind.UPDATE ? 2 * bitmap : bitmap);
    }

    /** The server makes these events up, with or without a checksum whatever its file has. */
    private static byte[] withoutAnyChecksum(byte[] event) {
        int end = event.length - CHECKSUM;
        CRC32 sum = new CRC32();
        sum.update(event, 0, end);
        return sum.getValue() == Numbers.littleEndian(event, end, CHECKSUM) ? Arrays.copyOf(event, end) : event;
    }

    private static int length(byte[] header) {
        return (int) Numbers.littleEndian(header, LENGTH_AT, Integer.BYTES);
    }

    /** These bytes, and as many more from the stream as make up the length. */
    private static byte[] extend(byte[] start, int length, InputStream in) throws IOException {
        byte[] whole = Arrays.copyOf(start, length);
        if (in.readNBytes(whole, start.length, length - start.length) < length - start.length) {
            throw new EOFException("an event is shorter than its header says");
        }
        return whole;
    }
}
