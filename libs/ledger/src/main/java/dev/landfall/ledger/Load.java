package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.CommitId;

/**
 * One load of one table, from staging to commit, as held by a run.
 *
 * @param token as in {@link CommitId}
 */
public record Load(long id, String token, long runId, TablePath target, int splits, Purpose purpose) {
    public CommitId commitId() {
        return new CommitId(target, id, token);
    }
}
