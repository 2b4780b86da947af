/** The health and the Prometheus metrics of a run that follows. */
@NullMarked
package dev.landfall.engine.metrics;

import org.jspecify.annotations.NullMarked;
