/** Schedules, which Data Flow's local platform lacks. */
@NullMarked
package dev.landfall.dataflow.schedule;

import org.jspecify.annotations.NullMarked;
