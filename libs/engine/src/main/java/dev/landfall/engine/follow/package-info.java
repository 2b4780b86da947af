/** Sources that send rows without end, and keep their positions with what they send. */
@NullMarked
package dev.landfall.engine.follow;

import org.jspecify.annotations.NullMarked;
