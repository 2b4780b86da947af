/** The options that say how records are written down. */
@NullMarked
package dev.landfall.formats.option;

import org.jspecify.annotations.NullMarked;
