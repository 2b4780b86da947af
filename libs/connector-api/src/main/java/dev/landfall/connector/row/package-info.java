/**
 * Rows on their way from a source to a target. They stay packed in bytes, so that a value which nobody changes is never
 * made into an object. A connector reads them with a {@code RowCursor}, and writes them with a {@code RowBatchBuilder}.
 */
@NullMarked
package dev.landfall.connector.row;

import org.jspecify.annotations.NullMarked;
