/** The job as a Spring Cloud Task. */
@NullMarked
package dev.landfall.tablesync.task;

import org.jspecify.annotations.NullMarked;
