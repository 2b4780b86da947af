package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import org.jspecify.annotations.Nullable;

/**
 * A target table goes on as another source table's, with all that the ledger holds on it.
 *
 * @param to the same as {@code from} if it keeps its name
 * @param owner its job from then on
 * @param name what {@code to} stands for from then on; null if the user has named it
 * @param ddl what renames it; null if only the ledger changes
 */
public record TableRename(
        TablePath from,
        TablePath to,
        Job owner,
        @Nullable ChosenName name,
        @Nullable String ddl) {}
