package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import java.util.List;

/**
 * The ledger's record of the schema changes to target tables, both those that were made and those that wait for the
 * user's decision.
 */
public interface ChangeLog {
    /** Returns every change, oldest first. */
    List<LoggedChange> all();

    /** Returns a table's changes that have not been applied. */
    List<LoggedChange> unapplied(TablePath target);

    /** Approves or skips changes that have not been applied. */
    void decide(List<Long> ids, LoggedChange.State decision);
}
