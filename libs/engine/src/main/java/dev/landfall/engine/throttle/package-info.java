/** Holds a job to its limits of bytes and rows a second. */
@NullMarked
package dev.landfall.engine.throttle;

import org.jspecify.annotations.NullMarked;
