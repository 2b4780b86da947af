/** Opens a ledger that is kept apart from its target. */
@NullMarked
package dev.landfall.ledger.detached;

import org.jspecify.annotations.NullMarked;
