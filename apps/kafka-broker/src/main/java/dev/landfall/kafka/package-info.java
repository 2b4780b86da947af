/** The broker that {@code landfall up} starts. */
@NullMarked
package dev.landfall.kafka;

import org.jspecify.annotations.NullMarked;
