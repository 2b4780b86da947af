package dev.landfall.parquet;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Limits;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** Puts one column's values together from the levels and values of its leaves. */
final class RowAssembler {
    private final FileSchema.Node column;
    private final ChunkReader[] leaves;

    /** The size of the current value so far. A few bytes of levels can announce any number of elements. */
    private long valueBytes;

    RowAssembler(FileSchema schema, FileSchema.Node column, ByteSink scratch) {
        this.column = column;
        this.leaves = schema.leaves().subList(column.firstLeaf(), column.endLeaf()).stream()
                .map(leaf -> new ChunkReader(leaf, scratch))
                .toArray(ChunkReader[]::new);
    }

    String name() {
        return column.name();
    }

    void begin(RowGroup group, LocalCopy file) throws IOException {
        for (int i = 0; i < leaves.length; i++) {
            ColumnMetaData chunk =
                    group.getColumns().get(column.firstLeaf() + i).getMeta_data();
            PageValues.require(chunk.getType() == leaves[i].leaf().type());
            leaves[i].open(chunk, file.range(Footer.start(chunk), Footer.end(chunk)));
        }
    }

    /** Checks that the row group's last row has used up every leaf. */
    void end() {
        for (ChunkReader leaf : leaves) {
            PageValues.require(leaf.definition() == ChunkReader.END);
        }
    }

    /** Puts the column's value in the next row. */
    void put(RowBatchBuilder out) throws IOException {
        for (ChunkReader leaf : leaves) {
            PageValues.require(leaf.repetition() == 0);
        }
        valueBytes = 0;
        put(column, 0, out);
    }

    /** @param least the definition level that the enclosing values have shown */
    private void put(FileSchema.Node node, int least, RowBatchBuilder out) throws IOException {
        ChunkReader first = leaves[node.firstLeaf() - column.firstLeaf()];
        int definition = first.definition();
        PageValues.require(definition >= least);
        LeafType scalar = node.scalar();
        valueBytes += Integer.BYTES;
        if (definition < node.definition()) {
            skip(node, definition);
            out.putNull();
        } else if (scalar != null) {
            PageValues.require(definition == node.definition());
            PageValues value = first.value();
            valueBytes += value.length;
            scalar.decoder().put(value, out);
            first.advance();
        } else {
            out.beginNested();
            if (node.type().kind() == TypeKind.STRUCT) {
                putMembers(node.members(), node.definition(), out);
            } else if (definition == node.definition()) {
                skip(node, definition);
            } else {
                do {
                    putMembers(node.members(), node.definition() + 1, out);
                } while (first.repetition() == node.repetition());
            }
            out.endNested();
        }
    }

    private void putMembers(List<FileSchema.Node> members, int least, RowBatchBuilder out) throws IOException {
        if (valueBytes > Limits.RECORD_BYTES) {
            throw new BadInput("a value of its column %s is larger than the limit of %d MB"
                    .formatted(name(), Limits.RECORD_BYTES >> 20));
        }
        for (int i = 0; i < members.size(); i++) {
            put(members.get(i), least, out);
        }
    }

    /** A NULL or an empty list has one entry in each leaf below it. */
    private void skip(FileSchema.Node node, int definition) throws IOException {
        for (int i = node.firstLeaf(); i < node.endLeaf(); i++) {
            ChunkReader leaf = leaves[i - column.firstLeaf()];
            PageValues.require(leaf.definition() == definition);
            leaf.advance();
        }
    }
}
