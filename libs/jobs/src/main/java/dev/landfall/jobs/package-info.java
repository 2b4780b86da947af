/** Reads job files, turns a launch into its syncs, and runs those through the {@link dev.landfall.jobs.JobService}. */
@NullMarked
package dev.landfall.jobs;

import org.jspecify.annotations.NullMarked;
