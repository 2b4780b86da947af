/** Deciding what a run will do, from the options, the source and the ledger. Nothing here changes anything. */
@NullMarked
package dev.landfall.engine.plan;

import org.jspecify.annotations.NullMarked;
