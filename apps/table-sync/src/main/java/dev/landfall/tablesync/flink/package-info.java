/** Has a Flink cluster copy a run's splits. */
@NullMarked
package dev.landfall.tablesync.flink;

import org.jspecify.annotations.NullMarked;
