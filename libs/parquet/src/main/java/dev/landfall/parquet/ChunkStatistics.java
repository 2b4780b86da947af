package dev.landfall.parquet;

import java.util.Arrays;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** The least and the greatest value of a chunk, by which readers skip the row groups that a filter rules out. */
final class ChunkStatistics {
    private static final int LONGEST_BOUND = 128;

    private final Leaf leaf;
    private final boolean signed;
    private byte[] min = {};
    private byte[] max = {};
    private boolean any;
    private boolean unordered;

    ChunkStatistics(Leaf leaf) {
        this.leaf = leaf;
        this.signed = leaf.element().getConverted_type() == ConvertedType.DECIMAL;
    }

    /** Takes in values that lie end to end in the plain encoding. */
    void add(byte[] plain, int from, int to) {
        if (from == to || unordered) {
            return;
        }
        switch (leaf.type()) {
            case INT32, INT64, FLOAT, DOUBLE -> addNumbers(plain, from, to);
            default -> addBytes(plain, from, to);
        }
    }

    private void addNumbers(byte[] plain, int from, int to) {
        int width = leaf.width();
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        int leastAt = from;
        int greatestAt = from;
        for (int at = from; at < to; at += width) {
            long rank = rank(plain, at);
            if (rank < least) {
                least = rank;
                leastAt = at;
            }
            if (rank > greatest) {
                greatest = rank;
                greatestAt = at;
            }
        }
        if (!any || least < rank(min, 0)) {
            min = Arrays.copyOfRange(plain, leastAt, leastAt + width);
        }
        if (!any || greatest > rank(max, 0)) {
            max = Arrays.copyOfRange(plain, greatestAt, greatestAt + width);
        }
        any = true;
    }

    /** A long that sorts as the number does. */
    private long rank(byte[] plain, int at) {
        Type type = leaf.type();
        if (type == Type.INT32) {
            return LittleEndian.getInt(plain, at);
        } else if (type == Type.INT64) {
            return LittleEndian.getLong(plain, at);
        }
        double value = type == Type.FLOAT
                ? Float.intBitsToFloat(LittleEndian.getInt(plain, at))
                : Double.longBitsToDouble(LittleEndian.getLong(plain, at));
        // Readers disagree about where NaN sorts, so a chunk that has one gets no bounds.
        unordered |= Double.isNaN(value);
        long bits = Double.doubleToRawLongBits(value);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private void addBytes(byte[] plain, int from, int to) {
        int width = leaf.width();
        for (int at = from; at < to; ) {
            int start = width == Leaf.VARIABLE ? at + Integer.BYTES : at;
            at = start + (width == Leaf.VARIABLE ? LittleEndian.getInt(plain, at) : width);
            // One byte past the longest bound is enough to order values, and to tell that a bound is too long.
            int end = Math.min(at, start + LONGEST_BOUND + 1);
            if (!any || compare(plain, start, end, min) < 0) {
                min = Arrays.copyOfRange(plain, start, end);
            }
            if (!any || compare(plain, start, end, max) > 0) {
                max = Arrays.copyOfRange(plain, start, end);
            }
            any = true;
        }
    }

    private int compare(byte[] plain, int from, int to, byte[] bound) {
        return signed && plain[from] != bound[0]
                ? Byte.compare(plain[from], bound[0])
                : Arrays.compareUnsigned(plain, from, to, bound, 0, bound.length);
    }

    Statistics finish(long nulls) {
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (!any || unordered || min.length > LONGEST_BOUND || max.length > LONGEST_BOUND) {
            return statistics;
        }
        if (leaf.type() == Type.FLOAT || leaf.type() == Type.DOUBLE) {
            // The format asks for -0 as a least value of zero, and for +0 as a greatest.
            if (rank(min, 0) == 0) {
                min[min.length - 1] = Byte.MIN_VALUE;
            }
            if (rank(max, 0) == -1) {
                max[max.length - 1] = 0;
            }
        }
        return statistics.setMin_value(min).setMax_value(max);
    }
}
