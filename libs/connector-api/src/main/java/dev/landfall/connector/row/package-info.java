/**
 * Rows on their way from a source to a target. They stay packed in bytes, so that a value which nobody changes is never
 * made into an object.
 */
@NullMarked
package dev.landfall.connector.row;

import org.jspecify.annotations.NullMarked;
