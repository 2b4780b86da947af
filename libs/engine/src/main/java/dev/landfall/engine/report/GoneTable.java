package dev.landfall.engine.report;

import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;

/**
 * A table in the target, or an exported file, whose source table has been renamed or dropped.
 *
 * @param passedOver whether a view or a partition now has the source table's name
 * @param exported whether the target is a file
 */
public record GoneTable(SourceName source, TablePath target, boolean passedOver, boolean exported) {
    /** What the ledger keeps. */
    public String reason() {
        return "its source table " + source
                + (passedOver
                        ? " is now a view or a partition, which is read only if " + SyncOptions.TABLE + " names it."
                        : " has been renamed or dropped, or the login can no longer see it.");
    }

    public String message() {
        return exported
                ? target + " is no longer written: " + reason() + " If that is meant, remove the file."
                : target + " " + words(target, reason());
    }

    /** What follows the table's name. */
    public static String words(TablePath target, String reason) {
        return "is no longer synced: " + reason + " If that is meant, run 'landfall retire --table " + target + "'.";
    }
}
