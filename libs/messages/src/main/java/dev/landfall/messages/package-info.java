/** Rows on their way from an unbounded source, and their bytes in a topic or parked in the ledger. */
@NullMarked
package dev.landfall.messages;

import org.jspecify.annotations.NullMarked;
