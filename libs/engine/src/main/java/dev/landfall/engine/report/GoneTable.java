package dev.landfall.engine.report;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.schema.TablePath;

/** A table in the target whose source table has been renamed or dropped. */
public record GoneTable(SourceName source, TablePath target) {
    /** What the ledger keeps. */
    public String reason() {
        return "its source table " + source + " has been renamed or dropped, or the login can no longer see it.";
    }

    public String message() {
        return target + " " + words(target, reason());
    }

    /** What follows the table's name. */
    public static String words(TablePath target, String reason) {
        return "is no longer synced: " + reason + " If that is meant, run 'landfall retire --table " + target + "'.";
    }
}
