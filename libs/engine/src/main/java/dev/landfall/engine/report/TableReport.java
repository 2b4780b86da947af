package dev.landfall.engine.report;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one table.
 *
 * @param ddl the statements that created or altered it
 * @param failure why it was not published
 */
public record TableReport(
        SourceName source,
        TablePath target,
        RowCounts counts,
        int splits,
        List<String> ddl,
        List<String> notes,
        @Nullable LandfallException failure) {

    public String status() {
        return SyncReport.status(failure == null ? 0 : failure.kind().exitCode());
    }

    public @Nullable String error() {
        return failure == null ? null : failure.getMessage();
    }
}
