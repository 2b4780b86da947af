/** Finds the rows that may be new since a position, and the next position. docs/cursors.md gives the rules. */
@NullMarked
package dev.landfall.reader.cursor;

import org.jspecify.annotations.NullMarked;
