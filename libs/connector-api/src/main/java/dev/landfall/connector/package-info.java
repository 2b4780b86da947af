/** What every connector is given: where to connect, and on whose behalf. */
@NullMarked
package dev.landfall.connector;

import org.jspecify.annotations.NullMarked;
