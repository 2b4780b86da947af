/** Writes rows as files. */
@NullMarked
package dev.landfall.formats.write;

import org.jspecify.annotations.NullMarked;
