package dev.landfall.formats.connect;

/** The names of logical types and of schema parameters that both reading and writing use. */
final class Names {
    static final String CONNECT = "org.apache.kafka.connect.data.";
    static final String DEBEZIUM_TIME = "io.debezium.time.";
    static final String DEBEZIUM_DATA = "io.debezium.data.";

    static final String SCALE = "scale";
    static final String PRECISION = "connect.decimal.precision";
    static final String LENGTH = "length";

    static final String SOURCE = "landfall.source";
    static final String SCHEMA = "landfall.schema";
    static final String TABLE = "landfall.table";

    static final String KIND = "landfall.kind";
    static final String SIZE = "landfall.size";
    static final String NATIVE = "landfall.native";
    static final String DECLARED = "landfall.declared";
    static final String DEFAULT = "landfall.default";
    static final String NULLABLE = "landfall.nullable";

    private Names() {}
}
