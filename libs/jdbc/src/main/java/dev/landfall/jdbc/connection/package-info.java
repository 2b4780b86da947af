/** Pooled connections to a database, and its errors in the user's words. */
@NullMarked
package dev.landfall.jdbc.connection;

import org.jspecify.annotations.NullMarked;
