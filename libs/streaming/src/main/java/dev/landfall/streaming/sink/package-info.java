/** A sink app: Spring Cloud Stream's {@code input} binding in front of the engine's stream sink. */
@NullMarked
package dev.landfall.streaming.sink;

import org.jspecify.annotations.NullMarked;
