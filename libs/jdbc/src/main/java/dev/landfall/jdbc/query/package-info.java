/** A user's SELECT, made fit to stand where a table does. */
@NullMarked
package dev.landfall.jdbc.query;

import org.jspecify.annotations.NullMarked;
