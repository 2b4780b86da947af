/** The client of a Flink cluster. */
@NullMarked
package dev.landfall.tablesync.flink;

import org.jspecify.annotations.NullMarked;
