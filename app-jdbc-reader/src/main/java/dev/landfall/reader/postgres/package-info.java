/** Reads PostgreSQL. */
@NullMarked
package dev.landfall.reader.postgres;

import org.jspecify.annotations.NullMarked;
