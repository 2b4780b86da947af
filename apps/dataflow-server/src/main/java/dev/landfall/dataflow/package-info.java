/** Spring Cloud Data Flow's server, and what one machine needs added to it. */
@NullMarked
package dev.landfall.dataflow;

import org.jspecify.annotations.NullMarked;
