/** The immutable model of a table: its path, columns, logical types and key. */
@NullMarked
package dev.landfall.connector.schema;

import org.jspecify.annotations.NullMarked;
