/** What a run tells of itself, while it goes and when it is over. */
@NullMarked
package dev.landfall.engine.report;

import org.jspecify.annotations.NullMarked;
