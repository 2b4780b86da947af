package dev.landfall.parquet;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;

/**
 * What a leaf's values are read as.
 *
 * @param nanoseconds whether the file's type is finer than this one, in which case the decoder can also put text
 */
record LeafType(DataType type, boolean nanoseconds, Decoder decoder) {
    /** Puts the current value of a page, or makes a reject of its row. */
    @FunctionalInterface
    interface Decoder {
        void put(PageValues value, RowBatchBuilder out);
    }

    static LeafType of(TypeKind kind, Decoder decoder) {
        return new LeafType(DataType.of(kind), false, decoder);
    }
}
