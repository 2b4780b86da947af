/**
 * Parquet files as rows. {@link dev.landfall.parquet.ParquetRowWriter} writes a file, and {@link
 * dev.landfall.parquet.ParquetFile} reads one.
 *
 * <p>A file is a series of row groups and a footer. A row group has one chunk for each leaf of the schema, and a chunk
 * is a series of pages. Beside its values a page has definition levels, which tell how far down the path to the leaf
 * something is present, and repetition levels, which tell in which enclosing list a value starts a new element.
 */
@NullMarked
package dev.landfall.parquet;

import org.jspecify.annotations.NullMarked;
