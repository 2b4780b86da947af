package dev.landfall.connector.source;

import dev.landfall.connector.schema.DataType;

/**
 * The type that an inferred column already has in the target table.
 *
 * @param declared whether the user has chosen the type. If so, the type is never widened, and values are parsed as they
 *     are under a model file, so that {@code 007} can be a number
 */
public record TargetType(DataType type, boolean declared) {}
