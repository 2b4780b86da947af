package dev.landfall.engine.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitReader;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads splits of parts one after another, as rows of the merged table. */
final class PartsReader implements SplitReader {
    record Piece(Part part, Split split) {}

    private record Open(String label, PartRows rows, SplitReader reader) {}

    private final TableSchema schema;
    private final Iterator<Piece> pieces;
    private final RowBatchBuilder out;
    private Open current;
    private long count;

    PartsReader(TableSchema schema, List<Piece> pieces) {
        this.schema = schema;
        this.pieces = pieces.iterator();
        this.out = new RowBatchBuilder(schema);
        this.current = open(this.pieces.next(), schema, 0);
    }

    private static Open open(Piece piece, TableSchema schema, long before) {
        Part part = piece.part();
        return part.call(read -> new Open(part.label(), new PartRows(part, schema, before), read.open(piece.split())));
    }

    @Override
    public @Nullable RowBatch next() {
        RowBatch batch = take();
        while (batch == null && pieces.hasNext()) {
            close();
            current = open(pieces.next(), schema, count);
            batch = take();
        }
        if (batch == null) {
            return null;
        }
        count += batch.size() + batch.rejects().size();
        current.rows().add(batch, out);
        return out.build();
    }

    private @Nullable RowBatch take() {
        try {
            return current.reader().next();
        } catch (LandfallException e) {
            throw Part.failure(current.label(), e);
        }
    }

    @Override
    public void close() {
        current.reader().close();
    }
}
