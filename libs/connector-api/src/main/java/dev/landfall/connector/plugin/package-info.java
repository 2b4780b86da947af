/** Finds plugins and loads each apart from the others. Only {@link dev.landfall.connector.Connectors} uses this package. */
@NullMarked
package dev.landfall.connector.plugin;

import org.jspecify.annotations.NullMarked;
