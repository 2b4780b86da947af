/** Turns a run's splits into Spring Batch partitions, and runs a step for each of them. */
@NullMarked
package dev.landfall.tablesync.partition;

import org.jspecify.annotations.NullMarked;
