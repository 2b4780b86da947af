/** A source app: a change source in front of the {@code output} binding's topic. */
@NullMarked
package dev.landfall.streaming.source;

import org.jspecify.annotations.NullMarked;
