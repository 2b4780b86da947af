/** Rows on their way from an unbounded source, and their bytes in a topic or parked in the ledger. */
@NullMarked
package dev.landfall.engine.message;

import org.jspecify.annotations.NullMarked;
