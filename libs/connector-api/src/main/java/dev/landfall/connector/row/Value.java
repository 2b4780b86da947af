package dev.landfall.connector.row;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.schema.TypeKind;
import java.util.Arrays;

/** One packed value that is not NULL. Nobody changes its bytes. */
public final class Value {
    private final byte[] data;
    private final int at;
    private final int length;

    public Value(byte[] data, int at, int length) {
        this.data = data;
        this.at = at;
        this.length = length;
    }

    public static Value of(byte[] packed) {
        return new Value(packed, 0, packed.length);
    }

    /** The first value of a batch's first row. */
    public static Value first(RowBatch batch) {
        Fields fields = new Fields(batch.data(), 0);
        fields.next();
        return new Value(batch.data(), fields.offset(), fields.length());
    }

    public byte[] data() {
        return data;
    }

    public int at() {
        return at;
    }

    public int length() {
        return length;
    }

    public byte[] bytes() {
        return Arrays.copyOfRange(data, at, at + length);
    }

    public String text(TypeKind kind) {
        return ValueText.of(kind, data, at, length);
    }
}
