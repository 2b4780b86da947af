/** Small tools that connectors share. */
@NullMarked
package dev.landfall.connector.util;

import org.jspecify.annotations.NullMarked;
