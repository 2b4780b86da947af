package dev.landfall.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import java.io.ByteArrayOutputStream;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** One row at a time, hashed where it lies in its batch. For one thread. */
final class HashedRow {
    private static final int SHOWN_CHARACTERS = 60;
    private static final int ORDER_BYTES = 200;

    /** The hash of a row's key. */
    record Key(long high, long low) {}

    private final ComparedColumns comparedColumns;
    private final ValueForm[] forms;
    private final int[] key;
    private final int[] others;
    private final int[] places;
    private final int[] offsets;
    private final int[] lengths;
    private final Hash hash;
    private byte[] data = {};
    private long keyHigh;
    private long keyLow;

    /** For rows that have just the compared columns. */
    HashedRow(ComparedColumns comparedColumns) {
        this(comparedColumns, IntStream.range(0, comparedColumns.width()).toArray());
    }

    /** @param places where each compared column lies among the rows' fields */
    HashedRow(ComparedColumns comparedColumns, int[] places) {
        this.comparedColumns = comparedColumns;
        this.forms = comparedColumns.forms().toArray(ValueForm[]::new);
        this.key = comparedColumns.key().stream().mapToInt(Integer::intValue).toArray();
        this.others = IntStream.range(0, comparedColumns.width())
                .filter(column -> !comparedColumns.key().contains(column))
                .toArray();
        this.places = places;
        this.offsets = new int[IntStream.of(places).max().orElseThrow() + 1];
        this.lengths = new int[offsets.length];
        this.hash = new Hash(comparedColumns.seed());
    }

    HashedRow at(RowBatch batch, int row) {
        data = batch.data();
        int at = batch.offset(row) + Short.BYTES;
        for (int field = 0; field < offsets.length; field++) {
            lengths[field] = Packed.getInt(data, at);
            offsets[field] = at + Integer.BYTES;
            at = offsets[field] + Math.max(lengths[field], 0);
        }
        hash.reset();
        for (int column : key) {
            add(hash, column);
        }
        keyHigh = hash.high();
        keyLow = hash.low();
        for (int column : others) {
            add(hash, column);
        }
        return this;
    }

    /** Makes this row equal to none that can be read, and its key too if that could not be read either. */
    HashedRow unreadable(String content, boolean keyToo) {
        hash.add(content);
        if (keyToo) {
            keyHigh = hash.high();
            keyLow = hash.low();
        }
        return this;
    }

    private void add(Hash to, int column) {
        int place = places[column];
        if (lengths[place] == Packed.NULL) {
            to.add(Packed.NULL);
        } else {
            forms[column].add(to, data, offsets[place], lengths[place]);
        }
    }

    int range() {
        return (int) keyHigh & (RangeSums.RANGES - 1);
    }

    Key key() {
        return new Key(keyHigh, keyLow);
    }

    long high() {
        return hash.high();
    }

    long low() {
        return hash.low();
    }

    long[] columnHashes() {
        return IntStream.range(0, comparedColumns.width())
                .mapToLong(column -> {
                    Hash own = new Hash(comparedColumns.seed());
                    add(own, column);
                    return own.high();
                })
                .toArray();
    }

    /** A column's value as a number that orders as it does; it must be a whole number or a time. NULL is the least. */
    long ordinal(int column) {
        int place = places[column];
        return switch (lengths[place]) {
            case Short.BYTES -> Packed.getShort(data, offsets[place]);
            case Integer.BYTES -> Packed.getInt(data, offsets[place]);
            case Long.BYTES -> Packed.getLong(data, offsets[place]);
            default -> Long.MIN_VALUE;
        };
    }

    boolean hasWholeKey() {
        return IntStream.of(key).allMatch(column -> lengths[places[column]] != Packed.NULL);
    }

    /** A character for each byte, which sorts the usual keys, whole numbers, times and texts, in their own order. */
    String order() {
        ByteArrayOutputStream order = new ByteArrayOutputStream();
        for (int column : key) {
            int place = places[column];
            order.write(data, offsets[place], Math.max(0, Math.min(lengths[place], ORDER_BYTES - order.size())));
            order.write(0);
        }
        return order.toString(ISO_8859_1);
    }

    /** The key as {@code name=value} pairs. */
    String keyText() {
        StringJoiner pairs = new StringJoiner(", ");
        for (int column : key) {
            Column named = comparedColumns.schema().columns().get(column);
            int place = places[column];
            String value = lengths[place] == Packed.NULL
                    ? "NULL"
                    : ValueText.of(named.type(), data, offsets[place], lengths[place]);
            pairs.add(named.name() + "="
                    + (value.codePointCount(0, value.length()) <= SHOWN_CHARACTERS
                            ? value
                            : value.substring(0, value.offsetByCodePoints(0, SHOWN_CHARACTERS)) + "..."));
        }
        return pairs.toString();
    }

    /** Puts the compared columns. */
    void put(RowBatchBuilder out) {
        for (int place : places) {
            if (lengths[place] == Packed.NULL) {
                out.putNull();
            } else {
                out.putBytes(data, offsets[place], lengths[place]);
            }
        }
    }
}
