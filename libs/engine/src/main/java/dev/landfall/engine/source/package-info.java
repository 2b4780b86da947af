/** The source that a job's options describe. */
@NullMarked
package dev.landfall.engine.source;

import org.jspecify.annotations.NullMarked;
