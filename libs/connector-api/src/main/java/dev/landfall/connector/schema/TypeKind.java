package dev.landfall.connector.schema;

/** The logical types. Dates, times and decimals have PostgreSQL's ranges, which include infinity. */
public enum TypeKind {
    BOOLEAN(Family.BOOL),
    INT16(Family.LONG),
    INT32(Family.LONG),
    INT64(Family.LONG),
    /** An exact number. It may be NaN, and it may be infinite if it has no bounds. */
    DECIMAL(Family.DOUBLE),
    FLOAT32(Family.DOUBLE),
    FLOAT64(Family.DOUBLE),
    /** Text that is padded with spaces to its size. */
    CHAR(Family.STRING),
    /** Text of at most its size in characters. */
    VARCHAR(Family.STRING),
    /** Text of any length. */
    TEXT(Family.STRING),
    /** JSON as it was written. */
    JSON(Family.STRING),
    /** JSON whose spacing and key order do not count. */
    JSONB(Family.STRING),
    UUID(Family.STRING),
    /** Exactly its size in bits. */
    BITS(Family.STRING),
    DATE(Family.DATE),
    /** A time of day in microseconds, up to and including 24:00:00. */
    TIME(Family.DATE),
    /** A date and a time in microseconds, with no zone. */
    LOCAL_DATETIME(Family.DATE),
    /** A point in time, in microseconds. */
    INSTANT(Family.DATE),
    /** Months, days and microseconds. */
    INTERVAL(Family.STRING),
    BYTES(Family.BYTES),
    /** The text of a type that only PostgreSQL models, such as a range or its kind of array. See {@link NestedTypes}. */
    NATIVE(Family.STRING),
    /** Any number of elements of one type, in order. */
    ARRAY(Family.STRING),
    /** Named fields, each of a type of its own. */
    STRUCT(Family.STRING),
    /** Entries with keys of one type and values of another. No key is NULL, and no two keys are the same. */
    MAP(Family.STRING);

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

    /** Whether its values hold other values, whose types are the {@link DataType#members}. */
    public boolean isNested() {
        return this == ARRAY || this == STRUCT || this == MAP;
    }

    /** Whether its values can have parts that a path or a dotted name could mean. */
    public boolean isJsonOrNested() {
        return this == JSON || this == JSONB || isNested();
    }

    /** Whether the packed value is its own text form. */
    public boolean isPackedAsText() {
        return this == CHAR || this == VARCHAR || this == TEXT || this == JSON || this == NATIVE;
    }
}
