package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import java.util.List;

/** The ledger's record of changes to tables' models. */
public interface ChangeLog {
    /** Every change, oldest first. */
    List<LoggedChange> all();

    /** A table's changes that have not been made. */
    List<LoggedChange> unapplied(TablePath target);

    /** Approves or skips changes that have not been made. */
    void decide(List<Long> ids, LoggedChange.State decision);
}
