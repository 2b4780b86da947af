/** Job files, and launches that come to several syncs. */
@NullMarked
package dev.landfall.jobs;

import org.jspecify.annotations.NullMarked;
