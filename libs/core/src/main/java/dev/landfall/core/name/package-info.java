/** How a source's names become names in the ODS. */
@NullMarked
package dev.landfall.core.name;

import org.jspecify.annotations.NullMarked;
