/** Who may use the server, from where, and what they may not type into it. */
@NullMarked
package dev.landfall.dataflow.access;

import org.jspecify.annotations.NullMarked;
