package dev.landfall.connector.packed;

/** Room for one value that is not NULL, between two steps of a conversion. Not thread-safe. */
public final class ScratchValue extends PackedWriter {
    private static final Mark START = new Mark(0, 0, 0);

    public ScratchValue() {
        super(0);
    }

    /** Forgets the last value, so that the next one can be put. */
    public ScratchValue cleared() {
        reset(START);
        return this;
    }

    public byte[] data() {
        return data;
    }

    public int at() {
        return Integer.BYTES;
    }

    public int length() {
        return end - Integer.BYTES;
    }
}
