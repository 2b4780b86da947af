/** Loads corrected rejects into their tables, exactly once and without the source. */
@NullMarked
package dev.landfall.engine.replay;

import org.jspecify.annotations.NullMarked;
