/** Compares loaded tables with their sources by content, and mends the rows that differ. */
@NullMarked
package dev.landfall.engine.verify;

import org.jspecify.annotations.NullMarked;
