package dev.landfall.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeNames;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ChangeBatchFormatTest {
    private static final String VALUE = "[{\"n\":1.50,\"by\":{\"7\":\"é\",\"8\":null}},null]";
    private static final TableSchema TABLE = new TableSchema(
            new TablePath("shop", "t"),
            List.of(Column.of("v", TypeNames.parse("struct<n: numeric, by: map<int, text>>[]"))),
            List.of(),
            null);

    private static byte[] message() {
        RowBatchBuilder rows = new RowBatchBuilder(TABLE);
        rows.addRow(List.of(VALUE));
        BatchHeader header = new BatchHeader(
                new SourceName("shop", TABLE.path()), "here", TABLE, BatchHeader.Effect.ROWS, null, null, false);
        return ChangeBatchFormat.write(new ChangeBatch(header, ChangeBatch.Piece.WHOLE, rows.build()));
    }

    @Test
    void aNestedValueComesBackWithItsType() {
        RowBatch rows = ChangeBatchFormat.read(message()).rows();

        assertThat(rows.schema()).isEqualTo(TABLE);
        assertThat(rows.texts(0)).containsExactly(VALUE);
    }

    @Test
    void aDamagedMessageIsRefusedOrElseCanBeRead() {
        Random random = new Random(4);
        int refused = 0;
        for (int i = 0; i < 3000; i++) {
            byte[] damaged = message();
            damaged[damaged.length - 1 - random.nextInt(i % 2 == 0 ? 80 : damaged.length)] ^=
                    (byte) (1 << random.nextInt(8));
            RowBatch rows;
            try {
                rows = ChangeBatchFormat.read(damaged).rows();
            } catch (IllegalArgumentException e) {
                refused++;
                continue;
            }
            assertThat(rows.texts(0)).hasSize(1);
        }
        assertThat(refused).isBetween(1000, 2999);
    }
}
