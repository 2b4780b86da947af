/** Any database that has a JDBC driver: logging in, its catalog, and its types as logical ones. */
@NullMarked
package dev.landfall.jdbc.generic;

import org.jspecify.annotations.NullMarked;
