/** Carrying a plan out: staging each table, copying its splits and publishing it. A runner supplies the threads. */
@NullMarked
package dev.landfall.engine.run;

import org.jspecify.annotations.NullMarked;
