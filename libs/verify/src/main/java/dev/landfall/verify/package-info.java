/** Compares loaded tables with their sources by content, and repairs the rows that differ. */
@NullMarked
package dev.landfall.verify;

import org.jspecify.annotations.NullMarked;
