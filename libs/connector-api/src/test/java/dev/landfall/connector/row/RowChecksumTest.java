package dev.landfall.connector.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowChecksumTest {
    private static RowBatch batch(Object... values) {
        RowBatchBuilder rows = new RowBatchBuilder(new TableSchema(
                new TablePath("", "t"), List.of(Column.of("v", DataType.of(TypeKind.INT32))), List.of(), null));
        for (Object value : values) {
            rows.addRow(List.of(value));
        }
        return rows.build();
    }

    private static long sum(RowChecksum checksum, RowBatch... batches) {
        List.of(batches).forEach(checksum::add);
        return checksum.value();
    }

    @Test
    void theStoredValuesStayTheSameInAnyOrderAndAnyBatches() {
        assertThat(List.of(
                        sum(RowChecksum.quick(), batch(1, 2, "x")), sum(RowChecksum.quick(), batch("x", 2), batch(1))))
                .containsOnly(-971261841860974696L);
        assertThat(List.of(
                        sum(RowChecksum.strong(), batch(1, 2, "x")),
                        sum(RowChecksum.strong(), batch("x", 2), batch(1))))
                .containsOnly(1012031324987524669L);
    }
}
