package dev.landfall.ledger;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;

/**
 * What Landfall chose a target's name from.
 *
 * @param wish the name that it would have given, but for a clash or a limit on length
 */
public record ChosenName(SourceName source, TablePath wish) {}
