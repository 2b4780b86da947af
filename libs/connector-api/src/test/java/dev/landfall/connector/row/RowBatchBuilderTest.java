package dev.landfall.connector.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RowBatchBuilderTest {
    private static final TableSchema SCHEMA = new TableSchema(
            new TablePath("", "t"),
            List.of(
                    Column.of("id", DataType.of(TypeKind.INT32)),
                    Column.of("day", DataType.of(TypeKind.DATE)),
                    Column.of("body", DataType.of(TypeKind.TEXT))),
            List.of("id"),
            null);

    private final RowBatchBuilder builder = new RowBatchBuilder(SCHEMA);

    private void add(int id, Runnable day, Runnable body) {
        builder.beginRow();
        builder.putInt(id);
        day.run();
        body.run();
        builder.endRow();
    }

    @Test
    void anUnreadableValueRejectsItsRowWholeAndLeavesTheOthers() {
        add(7, builder::putZeroDate, () -> builder.putBytes(new byte[0]));
        add(8, builder::putZeroDate, () -> builder.putUnreadable(new byte[] {(byte) 0xFF}, "Not text."));
        add(9, () -> builder.putInt(-1), builder::putNull);
        RowBatch batch = builder.build();

        assertThat(batch.texts(0)).containsExactly("7", null, "");
        assertThat(batch.texts(1)).containsExactly("9", "1999-12-31", null);
        assertThat(batch.position(1)).isEqualTo(3);
        assertThat(batch.zeroDates()).isEqualTo(1);
        assertThat(batch.rejects())
                .containsExactly(new Reject(
                        2, "id=8", "body", "Not text.", "{\"id\":\"8\",\"day\":null,\"body\":{\"hex\":\"ff\"}}"));
    }

    @Test
    void aGoodRowCanBeRejectedLaterWithItsNulEscaped() {
        add(1, builder::putNull, () -> builder.putBytes("a\0\"é".getBytes(UTF_8)));
        assertThat(builder.build().reject(0, "body", "NUL.").row())
                .isEqualTo("{\"id\":\"1\",\"day\":null,\"body\":\"a\\u0000\\\"é\"}");
    }

    @Test
    void rowsOfAnySizeComeBackInOrderFromBatchesThatEndAtTheLimit() {
        Random random = new Random(2);
        List<String> bodies = new ArrayList<>();
        List<RowBatch> batches = new ArrayList<>();
        for (int id = 0; id < 20_000; id++) {
            String body =
                    Character.toString('a' + id % 26).repeat(random.nextInt(random.nextInt(2_000) == 0 ? 900_000 : 90));
            bodies.add(body);
            add(id, builder::putNull, () -> builder.putBytes(body.getBytes(UTF_8)));
            if (builder.isFull()) {
                batches.add(builder.build());
            }
        }
        batches.add(builder.build());

        int id = 0;
        for (RowBatch batch : batches) {
            assertThat(batch.offset(batch.size() - 1)).isLessThan(RowBatchBuilder.BATCH_BYTES);
            for (int row = 0; row < batch.size(); row++, id++) {
                assertThat(batch.texts(row)).containsExactly(Integer.toString(id), null, bodies.get(id));
                assertThat(batch.position(row)).isEqualTo(id + 1);
            }
        }
        assertThat(id).isEqualTo(bodies.size());
    }

    @Test
    void aRowWithTooFewValuesIsAFault() {
        builder.beginRow();
        builder.putInt(1);
        assertThatThrownBy(builder::endRow).hasMessageContaining("1 of 3");
    }
}
