/** The sync as a Spring Batch job. It needs no application context, so the command line runs it too. */
@NullMarked
package dev.landfall.tablesync.job;

import org.jspecify.annotations.NullMarked;
