/** Hands a run's splits to workers in other processes, and is such a worker. */
@NullMarked
package dev.landfall.engine.dispatch;

import org.jspecify.annotations.NullMarked;
