/** Divides a table's rows into splits, in the same way for every database. */
@NullMarked
package dev.landfall.reader.split;

import org.jspecify.annotations.NullMarked;
