package dev.landfall.connector.schema;

/**
 * The logical types. Each has one packed layout, given here; all numbers are big-endian, and times count from
 * 2000-01-01, with the extreme values standing for infinity.
 */
public enum TypeKind {
    /** One byte, 0 or 1. */
    BOOLEAN(Family.BOOL),
    INT16(Family.LONG),
    INT32(Family.LONG),
    INT64(Family.LONG),
    /** Base-10,000 digits behind a header of count, weight, sign and scale. Holds NaN and infinity too. */
    DECIMAL(Family.DOUBLE),
    FLOAT32(Family.DOUBLE),
    FLOAT64(Family.DOUBLE),
    /** UTF-8, padded with spaces to its size. */
    CHAR(Family.STRING),
    /** UTF-8, at most its size in characters. */
    VARCHAR(Family.STRING),
    /** UTF-8 of any length. */
    TEXT(Family.STRING),
    /** JSON in UTF-8, as it was written. */
    JSON(Family.STRING),
    /** JSON whose spacing and key order do not count: the byte 1, then UTF-8. */
    JSONB(Family.STRING),
    /** Sixteen bytes. */
    UUID(Family.STRING),
    /** Exactly its size in bits: their 32-bit count, then the bits from the left. */
    BITS(Family.STRING),
    /** Days, in 32 bits. */
    DATE(Family.DATE),
    /** Microseconds since midnight. */
    TIME(Family.DATE),
    /** Microseconds on a wall clock with no zone. */
    LOCAL_DATETIME(Family.DATE),
    /** Microseconds in UTC. */
    INSTANT(Family.DATE),
    /** 64 bits of microseconds, 32 of days, 32 of months. */
    INTERVAL(Family.STRING),
    BYTES(Family.BYTES),
    /** A type that only PostgreSQL models, such as an array or a range: its text form in UTF-8. */
    NATIVE(Family.STRING);

    /** The six families that the logical types refine, and by which conversions are stated. */
    public enum Family {
        LONG,
        DOUBLE,
        STRING,
        DATE,
        BOOL,
        BYTES
    }

    private final Family family;

    TypeKind(Family family) {
        this.family = family;
    }

    public Family family() {
        return family;
    }

    /** Whether it is plain text, of whatever size. */
    public boolean isText() {
        return this == CHAR || this == VARCHAR || this == TEXT;
    }

    /** Whether the packed value is its own text form. */
    public boolean isPackedAsText() {
        return this == CHAR || this == VARCHAR || this == TEXT || this == JSON || this == NATIVE;
    }
}
