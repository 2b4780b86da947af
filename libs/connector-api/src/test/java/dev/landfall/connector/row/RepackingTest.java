package dev.landfall.connector.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RepackingTest {
    private static final TableSchema SCHEMA = new TableSchema(
            new TablePath("", "t"), List.of(Column.of("body", DataType.of(TypeKind.TEXT))), List.of(), null);

    /** A good row of that size and a reject, with a zero date and two filtered rows. */
    private static RowBatch batch(int bytes) {
        RowBatchBuilder rows = new RowBatchBuilder(SCHEMA);
        rows.beginRow();
        rows.putBytes(new byte[bytes]);
        rows.endRow();
        rows.beginRow();
        rows.putUnreadable(new byte[] {'x'}, "Bad.");
        rows.endRow();
        return rows.build().withCounts(1, new Filtered(2, 0));
    }

    private static List<RowBatch> repacked(RowBatch... batches) {
        List<RowBatch> joined = new ArrayList<>();
        Repacking.repack(SCHEMA, Stream.of(batches), joined::add);
        return joined;
    }

    @Test
    void rowsAndRejectsAreNumberedOnAndEachCountIsKeptOnce() {
        List<RowBatch> joined = repacked(batch(1), batch(RowBatchBuilder.BATCH_BYTES), batch(1));

        assertThat(joined).extracting(RowBatch::read).containsExactly(8, 4);
        assertThat(joined).extracting(RowBatch::zeroDates).containsExactly(2, 1);
        assertThat(joined).extracting(batch -> batch.position(batch.size() - 1)).containsExactly(3L, 5L);
        assertThat(joined.stream().flatMap(batch -> batch.rejects().stream()).map(Reject::position))
                .containsExactly(2L, 4L, 6L);
    }

    @Test
    void filteredRowsAreCountedEvenIfNoRowIsLeft() {
        RowBatch none = new RowBatchBuilder(SCHEMA).build();

        assertThat(repacked(none)).isEmpty();
        assertThat(repacked(none.withCounts(0, new Filtered(3, 0))))
                .extracting(RowBatch::read)
                .containsExactly(3);
    }
}
