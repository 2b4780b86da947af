/**
 * The ledger records a target's runs, loads, table names and rejects. It alone decides what a run may skip. Start with
 * {@link dev.landfall.ledger.Ledger} and {@link dev.landfall.ledger.Run}.
 */
@NullMarked
package dev.landfall.ledger;

import org.jspecify.annotations.NullMarked;
