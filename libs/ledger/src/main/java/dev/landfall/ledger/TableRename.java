package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import org.jspecify.annotations.Nullable;

/**
 * Reassigns a target table, with all its ledger entries, to another source table.
 *
 * @param to the same as {@code from} if the target table keeps its name
 * @param owner the table's job from then on
 * @param name the source table that {@code to} stands for from then on; null if the user chose the name
 * @param ddl the statement that renames the table; null if only the ledger changes
 */
public record TableRename(
        TablePath from,
        TablePath to,
        Job owner,
        @Nullable ChosenName name,
        @Nullable String ddl) {}
