/** Compares a source's model with its target table, and decides which schema changes are made. */
@NullMarked
package dev.landfall.modelsync;

import org.jspecify.annotations.NullMarked;
