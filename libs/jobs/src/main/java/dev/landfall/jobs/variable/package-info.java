/** Options as they are written, with variables in them, and the filling in of those. */
@NullMarked
package dev.landfall.jobs.variable;

import org.jspecify.annotations.NullMarked;
