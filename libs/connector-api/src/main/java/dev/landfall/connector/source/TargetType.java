package dev.landfall.connector.source;

import dev.landfall.connector.schema.DataType;

/**
 * The type that an inferred column has in its target table.
 *
 * @param declared whether the user chose it. Values are then read as under a model, so that {@code 007} is a number, and
 *     the type does not widen
 */
public record TargetType(DataType type, boolean declared) {}
