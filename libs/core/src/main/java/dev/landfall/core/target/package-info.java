/**
 * What a target implements. Every method may throw {@code LandfallException}; one of the kind {@code TRANSIENT} makes
 * the engine close the target, open it again and plan anew from the ledger. Only an error that a row's own values cause
 * makes a reject.
 */
@NullMarked
package dev.landfall.core.target;

import org.jspecify.annotations.NullMarked;
