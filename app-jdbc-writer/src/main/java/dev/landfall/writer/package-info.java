/** Bulk writes into a staging table, and publishing it: what all databases share. */
@NullMarked
package dev.landfall.writer;

import org.jspecify.annotations.NullMarked;
