package dev.landfall.cdc.flow;

import dev.landfall.connector.row.RowBatchBuilder;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row as a log has it: its values in the log's own layout and in the order of its table's columns. */
public final class RowImage {
    /** The length of a value that is NULL. */
    public static final int NULL = -1;

    /** The length of a value that the log leaves out. */
    public static final int UNKNOWN = -2;

    /** Packs a value that is not NULL, just as a copy of its table would. */
    @FunctionalInterface
    public interface Decoder {
        void put(byte[] data, int at, int length, RowBatchBuilder out);
    }

    private final Decoder[] decoders;
    private final byte[] data;
    private final int[] starts;
    private final int[] lengths;

    /** Every value is unknown until it is {@link #set}. */
    public RowImage(Decoder[] decoders, byte[] data) {
        this.decoders = decoders;
        this.data = data;
        this.starts = new int[decoders.length];
        this.lengths = new int[decoders.length];
        Arrays.fill(lengths, UNKNOWN);
    }

    public void set(int column, int at, int length) {
        starts[column] = at;
        lengths[column] = length;
    }

    public boolean knows(int column) {
        return lengths[column] != UNKNOWN;
    }

    public boolean isNull(int column) {
        return lengths[column] == NULL;
    }

    boolean isWhole() {
        for (int length : lengths) {
            if (length == UNKNOWN) {
                return false;
            }
        }
        return true;
    }

    /** The columns that it knows. */
    List<Integer> known() {
        return IntStream.range(0, lengths.length).filter(this::knows).boxed().toList();
    }

    void put(int column, RowBatchBuilder out) {
        if (lengths[column] < 0) {
            out.putNull();
        } else {
            decoders[column].put(data, starts[column], lengths[column], out);
        }
    }

    /** Packs a row of some of its columns. */
    public void putRow(List<Integer> columns, RowBatchBuilder out) {
        out.beginRow();
        columns.forEach(column -> put(column, out));
        out.endRow();
    }

    public ByteBuffer value(int column) {
        return ByteBuffer.wrap(data, starts[column], Math.max(0, lengths[column]));
    }

    List<ByteBuffer> values(int[] columns) {
        return Arrays.stream(columns).mapToObj(this::value).toList();
    }

    int hash(int[] columns) {
        int hash = 0;
        for (int column : columns) {
            for (int at = 0; at < lengths[column]; at++) {
                hash = hash * 131 + data[starts[column] + at];
            }
        }
        return hash;
    }

    public boolean sameIn(int[] columns, RowImage other) {
        for (int column : columns) {
            if (lengths[column] != other.lengths[column] || !value(column).equals(other.value(column))) {
                return false;
            }
        }
        return true;
    }

    /** This row, with the values that it leaves out taken from an earlier version. */
    RowImage completedBy(@Nullable RowImage earlier) {
        if (earlier == null || isWhole()) {
            return this;
        }
        ByteArrayOutputStream merged = new ByteArrayOutputStream();
        int[] places = new int[lengths.length];
        for (int column = 0; column < lengths.length; column++) {
            RowImage from = knows(column) ? this : earlier;
            places[column] = merged.size();
            merged.write(from.data, from.starts[column], Math.max(0, from.lengths[column]));
        }
        RowImage image = new RowImage(decoders, merged.toByteArray());
        for (int column = 0; column < lengths.length; column++) {
            image.set(column, places[column], (knows(column) ? this : earlier).lengths[column]);
        }
        return image;
    }

    int size() {
        return data.length;
    }
}
