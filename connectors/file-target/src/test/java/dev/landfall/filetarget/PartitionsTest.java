package dev.landfall.filetarget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PartitionsTest {
    @Test
    void namesAreSpeltAsHiveSpellsThem() {
        assertThat(HivePartition.folder("at", "2026-01-31 08:15:00")).isEqualTo("at=2026-01-31 08%3A15%3A00");
        assertThat(HivePartition.folder("a=b", "../é%")).isEqualTo("a%3Db=..%2Fé%25");
        assertThat(HivePartition.folder("k", null)).isEqualTo("k=__HIVE_DEFAULT_PARTITION__");
    }

    @Test
    void anyValueIsOneFolderAndIsReadBack() {
        List<String> pieces = List.of(
                "%", "2F", "/", "=", "\\", "$", "\n", "\0", " ", "😀", "null", "__HIVE_DEFAULT_PARTITION__", ".");
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String value = random.ints(random.nextInt(4), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            String folder = HivePartition.folder("k", value);

            assertThat(folder).matches("k=[^/=\\\\\\p{Cntrl}]*").isNotEqualTo("k=null");
            assertThat(HivePartition.value(folder)).isEqualTo(value);
        }
    }

    @Test
    void rowsThatWaitOnTheDiskComeOutByPartitionAndInTheirOrder() {
        TableSchema table = new TableSchema(
                new TablePath("", "t"), List.of(Column.of("id", DataType.of(TypeKind.INT64))), List.of(), null);
        List<Long> ids = new ArrayList<>();
        try (PartitionBuffer buffer = new PartitionBuffer(
                (group, rows) -> {
                    for (RowCursor row = rows.cursor(); row.next(); ) {
                        assertThat(rows.position(row.row())).isEqualTo(row.getLong(0) + 1);
                        ids.add(row.getLong(0));
                    }
                },
                20_000)) {
            RowBatchBuilder rows = new RowBatchBuilder(table);
            for (int round = 0; round < 2; round++) {
                for (int i = 1; i <= 3000; i++) {
                    rows.addRow(List.of(3000L * round + i - 1));
                    if (i % 100 == 0) {
                        buffer.add(rows.buildSmall(), row -> new RollingFiles.Group("k=" + row.getLong(0) % 300, ""));
                    }
                }
                buffer.drain();
            }
        }

        assertThat(ids)
                .isEqualTo(LongStream.range(0, 6000)
                        .boxed()
                        .sorted(Comparator.<Long>comparingLong(id -> id / 3000).thenComparingLong(id -> id % 300))
                        .toList());
    }
}
