/** Added to the class path of the shell's own jar, so it may use only what that jar holds. */
@NullMarked
package dev.landfall.shell;

import org.jspecify.annotations.NullMarked;
