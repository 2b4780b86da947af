/** PostgreSQL's sessions, types and catalog. */
@NullMarked
package dev.landfall.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
