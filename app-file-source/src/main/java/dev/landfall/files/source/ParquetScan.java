package dev.landfall.files.source;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.parquet.ParquetFile;
import dev.landfall.parquet.Projection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some Parquet files. A split is a run of one file's row groups. The splits depend on the files alone, so a
 * load that resumes with other channels finds the same ones.
 */
record ParquetScan(Scope scope, Plan plan, List<String> superseded, String position, List<String> notes)
        implements Scan {
    private static final long SPLIT_BYTES = 32 << 20;
    private static final long SPLIT_ROWS = 500_000;

    /** @param hasColumns whether the table has any columns beside those that say where a row came from */
    record Plan(TableSchema schema, boolean hasColumns, List<Range> ranges, List<String> notes) {
        long rows() {
            return ranges.stream().mapToLong(Range::rows).sum();
        }
    }

    /** The row groups of one split, from the first up to but not including the last. */
    record Range(ParquetSource source, Projection projection, int from, int to, long rows, boolean wholeFile) {
        String description() {
            return source.file().name() + (wholeFile ? "" : ", row groups " + (from + 1) + " to " + to);
        }
    }

    static List<Range> ranges(ParquetSource source, List<ParquetFile.RowGroupSize> groups, Projection projection) {
        List<Range> ranges = new ArrayList<>();
        int from = 0;
        do {
            int to = from;
            long rows = 0;
            long bytes = 0;
            for (; to < groups.size() && (source.isPacked() || (rows < SPLIT_ROWS && bytes < SPLIT_BYTES)); to++) {
                rows += groups.get(to).rows();
                bytes += groups.get(to).bytes();
            }
            ranges.add(new Range(source, projection, from, to, rows, from == 0 && to == groups.size()));
            from = to;
        } while (from < groups.size());
        return ranges;
    }

    @Override
    public TableSchema schema() {
        return plan.schema();
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        List<Split> splits = IntStream.range(0, plan.ranges().size())
                .mapToObj(i -> new Split(i + 1, "", plan.ranges().get(i).description()))
                .toList();
        return new SplitPlan(splits, true, plan.rows());
    }

    @Override
    public SplitReader open(Split split) {
        Range range = plan.ranges().get(split.number() - 1);
        SplitReader rows = new RangeReader(range);
        return range.rows() >= SplitPlan.SMALL_ROWS ? new ReadAhead(rows) : rows;
    }

    /** A file that is being overwritten is not at fault for what it seemed to hold, so every end confirms it first. */
    private static final class RangeReader implements SplitReader {
        private final Range range;
        private @Nullable SplitReader rows;

        RangeReader(Range range) {
            this.range = range;
        }

        @Override
        public @Nullable RowBatch next() {
            if (range.rows() == 0) {
                return null;
            }
            RowBatch batch;
            try {
                if (rows == null) {
                    rows = range.source().open().read(range.projection(), range.from(), range.to());
                }
                batch = rows.next();
            } catch (RuntimeException e) {
                range.source().confirm();
                throw e;
            }
            if (batch == null) {
                range.source().confirm();
            }
            return batch;
        }

        @Override
        public void close() {
            if (rows != null) {
                rows.close();
            }
        }
    }
}
