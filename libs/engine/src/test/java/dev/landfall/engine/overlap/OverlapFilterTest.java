package dev.landfall.engine.overlap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Split;
import dev.landfall.ledger.RowDigests;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OverlapFilterTest {
    private static final TablePath TABLE = new TablePath("", "t");
    private static final long FIRST = CursorRange.FIRST;

    private final Stored stored = new Stored();
    private List<String> columns = List.of("id", "at", "v");
    private List<String> key = List.of("id");

    /** The parts of each split, as a ledger keeps them. */
    private static final class Stored implements RowDigests {
        List<List<byte[]>> splits = List.of();

        Stream<byte[]> parts() {
            return splits.stream().flatMap(parts -> parts.stream().skip(1));
        }

        @Override
        public Optional<Summary> summary(TablePath table) {
            return splits.stream()
                    .findFirst()
                    .map(first -> new Summary(
                            first.get(0), parts().mapToLong(part -> part.length).sum()));
        }

        @Override
        public void read(TablePath table, Consumer<byte[]> each) {
            parts().forEach(each);
        }

        long digests() {
            return summary(TABLE).orElseThrow().bytes() / DigestTable.SLOT_BYTES;
        }
    }

    private static List<@Nullable Long> row(@Nullable Number... values) {
        return Stream.of(values)
                .map(value -> value == null ? null : value.longValue())
                .toList();
    }

    private static List<List<@Nullable Long>> ids(int from, int to, int value) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(id -> row(id, id, value))
                .toList();
    }

    private static CursorRange range(long start, long next) {
        return new CursorRange("at", start, next, false, false);
    }

    private List<List<@Nullable Long>> load(CursorRange range, List<List<@Nullable Long>> rows) {
        return load(range, rows, 1, OverlapFilter::beginScan);
    }

    /** Returns the rows that get through, and stores the digests as a commit would. */
    private List<List<@Nullable Long>> load(
            CursorRange range,
            List<List<@Nullable Long>> rows,
            int wanted,
            BiConsumer<OverlapFilter, CursorRange> begin) {
        TableSchema schema = new TableSchema(
                TABLE,
                columns.stream()
                        .map(name -> Column.of(name, DataType.of(TypeKind.INT64)))
                        .toList(),
                key,
                null);
        Overlap overlap = new Overlap(stored, TABLE, new Overlap.Rows(schema, columns, "at"), true, "");
        int count = overlap.needsOneSplit(range) ? 1 : wanted;
        List<List<@Nullable Long>> passed = new ArrayList<>();
        List<List<byte[]>> splits = new ArrayList<>();
        for (int split = 0; split < count; split++) {
            try (OverlapFilter filter = overlap.filter(new Split(split + 1, "", ""))) {
                begin.accept(filter, range);
                RowBatchBuilder out = new RowBatchBuilder(schema);
                for (int index = split; index < rows.size(); index += count) {
                    out.addRow(rows.get(index));
                    if (out.isFull() || index + count >= rows.size()) {
                        RowBatch batch = out.build();
                        RowBatch news = filter.newRows(batch);
                        assertThat(news.read()).isEqualTo(batch.read());
                        for (RowCursor row = news.cursor(); row.next(); ) {
                            passed.add(
                                    row.toList().stream().map(Long.class::cast).toList());
                        }
                    }
                }
                List<byte[]> parts = new ArrayList<>();
                filter.finish(parts::add);
                splits.add(parts);
            }
        }
        stored.splits = splits;
        return passed;
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void eachVersionOfEachRowGetsThroughOnceWhateverTheOverlap(boolean keyed, boolean ordered) {
        key = keyed ? key : List.of();
        Random random = new Random(17);
        List<List<@Nullable Long>> table = new ArrayList<>();
        long start = FIRST;
        long now = 0;
        for (int run = 0; run < 150; run++) {
            long from = start;
            Predicate<List<@Nullable Long>> isRead = row -> row.get(1) == null || row.get(1) >= from;
            List<List<@Nullable Long>> expected = new ArrayList<>();
            int changed = table.isEmpty() ? -1 : random.nextInt(table.size());
            if (changed >= 0 && isRead.test(table.get(changed))) {
                table.set(
                        changed,
                        row(table.get(changed).get(0), table.get(changed).get(1), 10 + run));
                expected.add(table.get(changed));
            }
            for (int added = random.nextInt(12); added > 0; added--) {
                now += random.nextInt(2);
                Long at = random.nextInt(30) == 0 ? null : Long.valueOf(Math.max(start, now - random.nextInt(3)));
                table.add(row(keyed ? table.size() : 0, at, random.nextInt(2)));
                expected.add(table.get(table.size() - 1));
            }
            long next = Math.max(start, now - random.nextInt(6));
            List<List<@Nullable Long>> read =
                    new ArrayList<>(table.stream().filter(isRead).toList());
            Collections.shuffle(read, random);

            assertThat(load(ordered ? range(start, next) : CursorRange.UNORDERED, read, 3, OverlapFilter::beginScan))
                    .as("run %s", run)
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertThat(stored.digests()).isLessThanOrEqualTo(read.size() + 3L * LoadedRows.SAMPLE);
            start = next;
        }
    }

    @Test
    void anOverlapTooLargeForTheHeapIsFilteredAndThenForgotten() {
        List<List<@Nullable Long>> day =
                IntStream.range(0, 60_000).mapToObj(id -> row(id, 1, 0)).toList();
        assertThat(load(range(FIRST, 1), day)).hasSize(day.size());
        assertThat(load(
                        range(1, 2),
                        Stream.concat(day.stream(), Stream.of(row(-1, 1, 0))).toList()))
                .containsExactly(row(-1, 1, 0));
        assertThat(stored.digests()).isEqualTo(LoadedRows.SAMPLE);
    }

    @Test
    void aSourceThatStartsOverIsRecognisedByItsNewestRows() {
        load(range(FIRST, 1001), ids(1, 1000, 0));
        load(range(1001, 1002), ids(1001, 1001, 0));
        List<List<@Nullable Long>> reused = Stream.concat(ids(1, 990, 0).stream(), ids(991, 991, 7).stream())
                .toList();
        assertThat(load(range(FIRST, 992).afterRestart(), reused)).isEqualTo(ids(991, 991, 7));

        assertThatThrownBy(() -> load(range(FIRST, 801).afterRestart(), ids(1, 800, 1)))
                .hasMessageContaining("cursor has gone back");
        assertThat(load(range(1, 801).chosenIf(true), ids(1, 800, 1))).hasSize(800);
    }

    @Test
    void aSourceThatStartsOverInAnUnknownOrderIsRefused() {
        load(CursorRange.UNORDERED, ids(1, 5, 0));
        load(CursorRange.UNORDERED, ids(5, 6, 0));
        assertThatThrownBy(() -> load(CursorRange.UNORDERED.afterRestart(), ids(1, 6, 0)))
                .hasMessageContaining("is not known here");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void columnsComeAndGoWithoutDoublingRows(boolean keyed) {
        key = keyed ? key : List.of();
        load(range(FIRST, 5), List.of(row(1, 5, 0), row(2, 5, 0)));
        columns = List.of("id", "at", "v", "added");
        assertThat(load(range(5, 5), List.of(row(1, 5, 0, 9), row(2, 5, 1, 9), row(3, 5, 0, 9))))
                .containsExactly(row(2, 5, 1, 9), row(3, 5, 0, 9));
        columns = List.of("id", "at", "v");
        List<List<@Nullable Long>> rows =
                new ArrayList<>(List.of(row(1, 5, 0), row(2, 5, 1), row(3, 5, 0), row(4, 6, 0)));
        assertThat(load(range(5, 5), rows)).containsExactly(row(4, 6, 0));

        columns = List.of("id", "at");
        List<List<@Nullable Long>> tied = List.of(row(5, 6), row(4, 6));
        if (keyed) {
            assertThat(load(range(5, 5), tied)).containsExactly(row(5, 6));
        } else {
            assertThatThrownBy(() -> load(range(5, 5), tied)).hasMessageContaining("no key to tell them apart");
        }
    }

    @Test
    void aStreamsRowsAreRememberedUntilAScanBeginsPastThem() {
        BiFunction<CursorRange, List<List<@Nullable Long>>, List<List<@Nullable Long>>> part =
                (range, rows) -> load(range, rows, 1, OverlapFilter::beginPart);
        assertThat(part.apply(range(FIRST, 1000), ids(1, 500, 0))).hasSize(500);
        assertThat(part.apply(range(FIRST, 1000), ids(1, 1000, 0))).isEqualTo(ids(501, 1000, 0));
        List<List<@Nullable Long>> versions = List.of(row(1000, 1000, 1), row(1000, 1000, 1), row(1000, 1000, 0));
        assertThat(part.apply(range(1000, 1000), versions)).containsExactly(row(1000, 1000, 1), row(1000, 1000, 0));
        assertThat(stored.digests()).isEqualTo(LoadedRows.SAMPLE + 1);

        columns = List.of("id", "at", "v", "added");
        assertThat(part.apply(
                        range(FIRST, 1001),
                        IntStream.rangeClosed(1, 1001)
                                .mapToObj(id -> row(id, id, 0, 9))
                                .toList()))
                .containsExactly(row(1001, 1001, 0, 9));
    }
}
