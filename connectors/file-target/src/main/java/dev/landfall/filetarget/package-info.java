/** Tables written as CSV or JSON Lines files. */
@NullMarked
package dev.landfall.filetarget;

import org.jspecify.annotations.NullMarked;
