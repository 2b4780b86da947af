/** Takes mended rejects back into their tables, once, with no source. */
@NullMarked
package dev.landfall.engine.replay;

import org.jspecify.annotations.NullMarked;
