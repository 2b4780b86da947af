/** How a source's names become names in the ODS. */
@NullMarked
package dev.landfall.connector.name;

import org.jspecify.annotations.NullMarked;
