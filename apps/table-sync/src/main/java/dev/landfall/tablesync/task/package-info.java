/** Runs the sync job as a Spring Cloud Task, which Data Flow launches. */
@NullMarked
package dev.landfall.tablesync.task;

import org.jspecify.annotations.NullMarked;
