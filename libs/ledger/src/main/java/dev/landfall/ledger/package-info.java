/** The ledger: what a target remembers of runs, loads, names and rejects. It alone decides what a run may skip. */
@NullMarked
package dev.landfall.ledger;

import org.jspecify.annotations.NullMarked;
