package dev.landfall.files.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.testkit.Await;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ReadAheadTest {

    private static final TableSchema SCHEMA = new TableSchema(
            new TablePath("", "t"), List.of(Column.of("n", DataType.of(TypeKind.INT32))), List.of(), null);

    /** Counts up, a batch for each number, and fails at the given one. */
    private static final class Counter implements SplitReader {
        final AtomicInteger given = new AtomicInteger();
        final int failsAt;
        boolean closed;

        Counter(int failsAt) {
            this.failsAt = failsAt;
        }

        @Override
        public RowBatch next() {
            if (given.incrementAndGet() == failsAt) {
                throw LandfallException.retryable("cut");
            }
            RowBatchBuilder rows = new RowBatchBuilder(SCHEMA);
            rows.beginRow();
            rows.putInt(given.get());
            rows.endRow();
            return rows.build();
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    @Test
    void batchesComeInOrderAndAFailureIsNeverTakenForTheEnd() {
        try (ReadAhead reader = new ReadAhead(new Counter(100))) {
            for (int number = 1; number < 100; number++) {
                assertThat(reader.next().texts(0)).containsExactly(Integer.toString(number));
            }
            assertThatThrownBy(reader::next).hasMessage("cut");
            assertThatThrownBy(reader::next).hasMessage("cut");
        }
    }

    @Test
    void itReadsOnlySoFarAheadAndEndsWhenClosed() {
        int most = ReadAhead.BYTES / RowBatchBuilder.BATCH_BYTES + 1;
        Counter counter = new Counter(-1);
        ReadAhead reader = new ReadAhead(counter);
        Await.until("it has read ahead", () -> counter.given.get() >= most);
        reader.close();

        assertThat(counter.given).hasValue(most);
        assertThat(counter.closed).isTrue();
    }
}
