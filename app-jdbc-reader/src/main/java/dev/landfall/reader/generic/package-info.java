/** Reads any database through its JDBC driver, with no SQL but SELECT, WHERE, ORDER BY and MAX. */
@NullMarked
package dev.landfall.reader.generic;

import org.jspecify.annotations.NullMarked;
