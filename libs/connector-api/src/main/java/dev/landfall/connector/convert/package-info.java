/** Turns a source's values into a target's types. A value either arrives whole or makes its row a reject. */
@NullMarked
package dev.landfall.connector.convert;

import org.jspecify.annotations.NullMarked;
