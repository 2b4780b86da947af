package dev.landfall.parquet;

import java.nio.ByteBuffer;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/**
 * Reads the mix of runs and bit-packed groups in which levels and dictionary indexes are stored. Unlike Parquet's own
 * decoder, it allocates nothing by the lengths that the data states.
 */
final class HybridDecoder {
    private static final int GROUP = 8;

    private final ByteBuffer in;
    private final int bitWidth;
    private final BytePacker packer;
    private final int[] group = new int[GROUP];
    private int nextInGroup = GROUP;
    private int groupsLeft;
    private int repeatsLeft;
    private int repeated;

    HybridDecoder(int bitWidth, byte[] data, int from, int to) {
        this.in = ByteBuffer.wrap(data, from, to - from);
        this.bitWidth = bitWidth;
        this.packer = Packer.LITTLE_ENDIAN.newBytePacker(bitWidth);
    }

    int next() {
        while (true) {
            if (repeatsLeft > 0) {
                repeatsLeft--;
                return repeated;
            } else if (nextInGroup < GROUP) {
                return group[nextInGroup++];
            } else if (groupsLeft > 0) {
                unpackGroup();
            } else {
                startRun();
            }
        }
    }

    private void unpackGroup() {
        groupsLeft--;
        int length = Math.min(bitWidth, in.remaining());
        if (length == bitWidth) {
            packer.unpack8Values(in, in.position(), group, 0);
            nextInGroup = 0;
        } else {
            // Some writers leave out the padding of the last group.
            ByteBuffer padded = ByteBuffer.allocate(bitWidth).put(in.array(), in.position(), length);
            int whole = length * Byte.SIZE / bitWidth;
            packer.unpack8Values(padded, 0, group, 0);
            nextInGroup = GROUP - whole;
            System.arraycopy(group, 0, group, nextInGroup, whole);
            groupsLeft = 0;
        }
        in.position(in.position() + length);
    }

    private void startRun() {
        int header = readVarInt(in);
        if ((header & 1) == 1) {
            groupsLeft = header >>> 1;
            return;
        }
        repeatsLeft = header >>> 1;
        repeated = 0;
        for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
            repeated |= (in.get() & 0xFF) << shift;
        }
    }

    static int readVarInt(ByteBuffer in) {
        int value = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = in.get();
            value |= (part & 0x7F) << shift;
            if (part >= 0) {
                return value;
            }
        }
    }
}
