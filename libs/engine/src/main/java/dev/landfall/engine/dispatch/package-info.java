/** Hands a run's splits to workers in other processes, and implements those workers. */
@NullMarked
package dev.landfall.engine.dispatch;

import org.jspecify.annotations.NullMarked;
