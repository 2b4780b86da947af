/**
 * Keeps the overlapping reads of a cursor from doubling rows in a target that cannot tell which rows it has. The ledger
 * holds digests of the rows that can be read again, and each load replaces them in the transaction that moves the
 * position.
 */
@NullMarked
package dev.landfall.engine.overlap;

import org.jspecify.annotations.NullMarked;
