/**
 * What the SQL targets share. Each split is written in bulk into a staging table, and the load's commit then publishes
 * that table by a rename or a merge.
 */
@NullMarked
package dev.landfall.writer;

import org.jspecify.annotations.NullMarked;
