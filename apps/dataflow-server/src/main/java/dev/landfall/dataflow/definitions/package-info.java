/** Rules for task and stream definitions. */
@NullMarked
package dev.landfall.dataflow.definitions;

import org.jspecify.annotations.NullMarked;
