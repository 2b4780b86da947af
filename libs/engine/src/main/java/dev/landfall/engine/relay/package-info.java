/** Joins a change source to its target in one process, with no broker between. */
@NullMarked
package dev.landfall.engine.relay;

import org.jspecify.annotations.NullMarked;
