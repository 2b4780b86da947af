package dev.landfall.ledger;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.LoadSpec;
import java.util.List;

/**
 * A commit that is about to be made in a target which does not hold the ledger. The ledger stores it as JSON, and it has
 * all that another process needs to finish the commit and record it.
 *
 * @param ddl the schema changes as the ledger will list them
 */
public record CommitIntent(
        CommitId id,
        LoadSpec spec,
        Purpose purpose,
        List<String> ddl,
        RowCounts counts,
        TableSchema rejectSchema,
        RowLimit rejectLimit) {
    public Commit commit(List<Committable> committables) {
        return new Commit(id, committables, counts, rejectSchema, rejectLimit);
    }
}
