package dev.landfall.engine.plan;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.core.source.Selection;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceTable;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitReader;
import dev.landfall.core.source.TableRead;
import dev.landfall.core.target.Target;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.source.Sources;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How far a source's table and its copy have the same rows, judged by a sample.
 *
 * @param found the sampled rows that the other side has unchanged
 * @param possible how many it could have had, given that it may have fewer rows than the sample
 */
record RowOverlap(long found, long possible) {
    private static final int SAMPLE = 1000;
    private static final RowOverlap NOTHING_TO_COMPARE = new RowOverlap(0, 0);
    private static final RowOverlap NONE = new RowOverlap(0, 1);

    /** One side's rows, each as the texts of the columns that are compared. */
    private record Side(TableRead read, UnaryOperator<RowBatch> convert, List<String> columns) {
        List<List<@Nullable String>> rows(RowBatch batch) {
            RowBatch converted = convert.apply(batch);
            List<Integer> places = columns.stream()
                    .map(converted.schema().columnNames()::indexOf)
                    .toList();
            return IntStream.range(0, converted.size())
                    .mapToObj(converted::texts)
                    .map(texts ->
                            places.stream().<@Nullable String>map(texts::get).toList())
                    .toList();
        }
    }

    boolean isMost() {
        return 2 * found >= possible;
    }

    boolean isAny() {
        return found > 0;
    }

    static RowOverlap of(Options options, Source source, Target target, Assignment assignment) {
        TableRecord record = target.ledger().table(assignment.target());
        TableSchema current = target.describe(assignment.target()).orElse(null);
        if (current == null || !RecordedJob.stillHolds(current, record)) {
            return NOTHING_TO_COMPARE;
        }
        try (Source warehouse = Sources.openTarget(options, null)) {
            RecordedJob job = RecordedJob.of(source, assignment.table(), target, current, record);
            TableRead landed = warehouse.read(new SourceTable(current.path(), SourceTable.Kind.TABLE), Selection.ALL);
            List<String> columns = job.mapping().staged().columns().stream()
                    .filter(column -> isComparable(column, landed.schema()))
                    .map(Column::name)
                    .toList();
            RowProcessor processor = job.mapping().processor();
            Side from = new Side(job.read(), batch -> processor.process(batch).rows(), columns);
            Side to = new Side(landed, batch -> batch, columns);
            if (landed.sample(1).read() == 0) {
                return NOTHING_TO_COMPARE;
            } else if (columns.isEmpty()) {
                return NONE;
            }
            // The copy may lack the source's oldest rows, and the source may have purged the copy's oldest.
            RowOverlap inCopy = search(from, to);
            return inCopy.isMost() ? inCopy : better(inCopy, search(to, from));
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.USAGE) {
                throw e;
            }
            // The recorded job does not even fit this source's table.
            return NONE;
        } finally {
            // A cursor's position holds only for a snapshot that is taken after it.
            source.release();
        }
    }

    private static RowOverlap better(RowOverlap one, RowOverlap other) {
        return other.isMost() || other.found > one.found ? other : one;
    }

    /** A database may store JSON in a spelling of its own, and its reader may know a column by another type. */
    private static boolean isComparable(Column staged, TableSchema landed) {
        TypeKind kind = staged.type().kind();
        return kind != TypeKind.JSON
                && kind != TypeKind.JSONB
                && !staged.name().startsWith("_")
                && landed.column(staged.name())
                        .filter(column -> column.type().kind() == kind)
                        .isPresent();
    }

    /** Looks for a sample of one side's rows in the other, until most of them have been found. */
    private static RowOverlap search(Side sampled, Side other) {
        Set<List<@Nullable String>> missing =
                new HashSet<>(sampled.rows(sampled.read().sample(SAMPLE)));
        int size = missing.size();
        long seen = 0;
        Split whole = other.read().split(new SplitHints(1, 1, null)).splits().get(0);
        try (SplitReader reader = other.read().open(whole)) {
            for (RowBatch batch = reader.next(); batch != null && 2 * missing.size() > size; batch = reader.next()) {
                other.rows(batch).forEach(missing::remove);
                seen += batch.size();
            }
        }
        return new RowOverlap(size - missing.size(), Math.max(1, Math.min(size, seen)));
    }
}
