package dev.landfall.engine.report;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.TablePlan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What became of one table.
 *
 * @param mode how it is written, in a word; empty if planning did not get that far
 * @param ddl the statements that created or altered it
 * @param failure why it was not published
 * @param firstRejects a few of the rows that it counts as rejected
 * @param apart the tables that inherit from its source, and whose rows it is read without
 */
public record TableReport(
        SourceName source,
        TablePath target,
        String mode,
        RowCounts counts,
        int splits,
        List<String> ddl,
        List<String> notes,
        @Nullable LandfallException failure,
        List<RejectSummary> firstRejects,
        List<TablePath> apart) {
    /** The mode of a table that is written whole, such as one file. */
    public static final String EXPORT = "export";

    public TableReport(
            SourceName source,
            TablePath target,
            String mode,
            RowCounts counts,
            int splits,
            List<String> ddl,
            List<String> notes,
            @Nullable LandfallException failure) {
        this(source, target, mode, counts, splits, ddl, notes, failure, List.of(), List.of());
    }

    public static TableReport unplanned(Assignment assignment, String mode, List<String> notes) {
        return new TableReport(
                assignment.job().source(),
                assignment.target(),
                mode,
                RowCounts.NONE,
                0,
                List.of(),
                List.copyOf(notes),
                null,
                List.of(),
                assignment.table().apart());
    }

    public static TableReport of(Assignment assignment, TablePlan plan, List<String> moreNotes) {
        return new TableReport(
                assignment.job().source(),
                assignment.target(),
                mode(plan),
                RowCounts.NONE,
                plan.splits().splits().size(),
                plan.table().ddl(),
                Stream.of(plan.notes(), plan.table().notes(), moreNotes)
                        .flatMap(List::stream)
                        .toList(),
                null,
                List.of(),
                assignment.table().apart());
    }

    private static String mode(TablePlan plan) {
        if (plan.table().isWrittenWhole()) {
            return EXPORT;
        }
        return plan.ownPosition() && plan.write() instanceof Write.Changes ? "upsert" : mode(plan.write());
    }

    public static String mode(Write write) {
        if (write instanceof Write.Replace replace) {
            return replace.slice() == null ? "replace" : "slice";
        }
        return write instanceof Write.Append ? "append" : write instanceof Write.Upsert ? "upsert" : "changes";
    }

    public TableReport with(RowCounts newCounts, List<String> newDdl, @Nullable LandfallException newFailure) {
        return new TableReport(source, target, mode, newCounts, splits, newDdl, notes, newFailure, firstRejects, apart);
    }

    public TableReport withFirstRejects(List<RejectSummary> rejects) {
        return new TableReport(source, target, mode, counts, splits, ddl, notes, failure, rejects, apart);
    }

    /** What was rejected, unless nothing was or the failure tells of it. */
    public Optional<String> rejectsNote() {
        String sentences = RejectSummary.sentences(firstRejects);
        return String.valueOf(error()).contains(sentences)
                ? Optional.empty()
                : Optional.of(RejectSummary.counted(counts.rejected()) + "." + sentences);
    }

    public String status() {
        if (failure != null && failure.kind() == LandfallException.Kind.HELD) {
            return "held";
        }
        return SyncReport.status(failure == null ? 0 : failure.kind().exitCode());
    }

    public @Nullable String error() {
        return failure == null ? null : failure.getMessage();
    }

    /** The statements, for lines that already start with the table's name. A target with no SQL starts its own with it too. */
    public List<String> ddlAsNotes() {
        String name = target + ": ";
        return ddl.stream()
                .map(statement -> statement.startsWith(name) ? statement.substring(name.length()) : statement)
                .toList();
    }
}
