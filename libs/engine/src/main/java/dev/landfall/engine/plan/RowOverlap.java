package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.TableRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

    boolean isMost() {
        return 2 * found >= possible;
    }

    boolean isAny() {
        return found > 0;
    }

    /**
     * There is none if the source lacks the rows that the job's cursor has loaded last.
     *
     * @param sameFiles whether the source's tables are as old as those that the job has read
     */
    static RowOverlap of(
            Options options, Source source, ManagedTarget target, Assignment assignment, boolean sameFiles) {
        TableRecord record = target.ledger().table(assignment.target());
        TableSchema current = target.describe(assignment.target()).orElse(null);
        if (current == null || !RecordedJob.stillHolds(target, current, record)) {
            return NOTHING_TO_COMPARE;
        }
        try (Source warehouse = TargetReaders.open(options, target, null)) {
            RecordedJob job = RecordedJob.of(source, assignment.table(), target, current, record);
            Scan copyScan = warehouse.scan(new SourceTable(current.path(), SourceTable.Kind.TABLE), Selection.ALL);
            List<String> columns = job.mapping().staged().columns().stream()
                    .filter(column -> isComparable(column, copyScan.schema()))
                    .map(Column::name)
                    .toList();
            RowProcessor processor = job.mapping().processor();
            ComparedRows from = new ComparedRows(
                    job.read(),
                    batch -> processor.process(batch).rows(),
                    job.mapping().staged().columnNames(),
                    columns);
            ComparedRows to =
                    new ComparedRows(copyScan, batch -> batch, copyScan.schema().columnNames(), columns);
            if (copyScan.sample(1).read() == 0) {
                // An emptied table is loaded from the start again, but a cursor outlasts files that have been
                // collected.
                return target.capabilities().has(TargetCapabilities.Feature.SQL) || job.cursor() == null
                        ? NOTHING_TO_COMPARE
                        : NONE;
            } else if (columns.isEmpty() || !hasNewestRows(job, from, to, sameFiles)) {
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

    /** A change table has other rows than the table that it is applied to. */
    private static boolean hasNewestRows(RecordedJob job, ComparedRows source, ComparedRows copy, boolean sameFiles) {
        String cursor = job.cursor() == null ? null : job.model().columnNames().get(job.cursor());
        List<String> columns = copy.columns();
        if (cursor == null || !columns.contains(cursor) || job.write() instanceof Write.Changes) {
            return true;
        }
        List<String> key = job.key().isEmpty() || !columns.containsAll(job.key()) ? List.of(cursor) : job.key();
        return new NewestRows(columns, key, cursor).areIn(source, copy, sameFiles);
    }

    private static RowOverlap better(RowOverlap one, RowOverlap other) {
        return other.isMost() || other.found > one.found ? other : one;
    }

    /** A database may store JSON in a spelling of its own, and its reader may know a column by another type. */
    private static boolean isComparable(Column staged, TableSchema copied) {
        TypeKind kind = staged.type().kind();
        return kind != TypeKind.JSON
                && kind != TypeKind.JSONB
                && !staged.name().startsWith("_")
                && copied.column(staged.name())
                        .filter(column -> column.type().kind() == kind)
                        .isPresent();
    }

    /** Looks for a sample of one side's rows in the other, until most of them have been found. */
    private static RowOverlap search(ComparedRows sampled, ComparedRows other) {
        Set<List<@Nullable String>> missing =
                new HashSet<>(sampled.rows(sampled.read().sample(SAMPLE)));
        int size = missing.size();
        long seen = 0;
        try (SplitReader reader = other.open()) {
            for (RowBatch batch = reader.next(); batch != null && 2 * missing.size() > size; batch = reader.next()) {
                other.rows(batch).forEach(missing::remove);
                seen += batch.size();
            }
        }
        return new RowOverlap(size - missing.size(), Math.max(1, Math.min(size, seen)));
    }
}
