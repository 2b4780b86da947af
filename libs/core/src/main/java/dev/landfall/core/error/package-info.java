/** Failures that have a message for the user. */
@NullMarked
package dev.landfall.core.error;

import org.jspecify.annotations.NullMarked;
