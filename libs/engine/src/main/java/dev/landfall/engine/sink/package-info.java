/** Lands rows that come without end, from a topic or any other source that can go back to an offset. */
@NullMarked
package dev.landfall.engine.sink;

import org.jspecify.annotations.NullMarked;
