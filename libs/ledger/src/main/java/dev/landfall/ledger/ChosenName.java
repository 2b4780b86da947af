package dev.landfall.ledger;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;

/**
 * The inputs from which Landfall chose a target table's name.
 *
 * @param wish the name that the table would have had without a clash or a limit on length
 */
public record ChosenName(SourceName source, TablePath wish) {}
