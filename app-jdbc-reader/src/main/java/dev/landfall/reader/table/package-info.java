/** What reading a table has in common across databases. */
@NullMarked
package dev.landfall.reader.table;

import org.jspecify.annotations.NullMarked;
