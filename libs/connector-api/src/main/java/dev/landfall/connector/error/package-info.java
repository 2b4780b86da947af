/** Failures that have a message for the user. */
@NullMarked
package dev.landfall.connector.error;

import org.jspecify.annotations.NullMarked;
