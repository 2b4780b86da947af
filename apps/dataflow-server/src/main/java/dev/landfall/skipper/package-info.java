/** Added to the class path of Skipper's own jar, so it may use only what that jar holds. */
@NullMarked
package dev.landfall.skipper;

import org.jspecify.annotations.NullMarked;
