/** Joins a connector's target to its ledger, and commits each load exactly once. */
@NullMarked
package dev.landfall.engine.target;

import org.jspecify.annotations.NullMarked;
