/**
 * Loads rows that come without end, from a topic or any other source that can go back to an offset. A message that its
 * table cannot take yet is "parked": it is stored in the ledger, and loaded from there later.
 */
@NullMarked
package dev.landfall.engine.sink;

import org.jspecify.annotations.NullMarked;
