/** Running tasks as processes, and keeping their records true. */
@NullMarked
package dev.landfall.dataflow.launch;

import org.jspecify.annotations.NullMarked;
