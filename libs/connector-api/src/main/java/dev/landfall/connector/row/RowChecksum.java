package dev.landfall.connector.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32C;

/** A checksum of rows and rejects that depends neither on their order nor on how they are divided into batches. */
public final class RowChecksum {
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final CRC32C crc = new CRC32C();
    private long sum;

    public void add(RowBatch batch) {
        for (int row = 0; row < batch.size(); row++) {
            add(batch.data(), batch.offset(row), batch.offset(row + 1) - batch.offset(row));
        }
        for (Reject reject : batch.rejects()) {
            byte[] text = reject.row().getBytes(UTF_8);
            add(text, 0, text.length);
        }
    }

    /** A CRC is linear, so it is mixed before it is added. Otherwise changes to two rows could cancel out. */
    private void add(byte[] data, int offset, int length) {
        crc.reset();
        crc.update(data, offset, length);
        long mixed = (crc.getValue() + 1) * ODD_MULTIPLIER;
        sum += (mixed ^ (mixed >>> 32)) * ODD_MULTIPLIER;
    }

    public long value() {
        return sum;
    }
}
