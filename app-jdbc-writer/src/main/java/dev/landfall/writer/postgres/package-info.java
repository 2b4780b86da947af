/** PostgreSQL as a target: COPY into a staging table, then a rename or a merge. */
@NullMarked
package dev.landfall.writer.postgres;

import org.jspecify.annotations.NullMarked;
