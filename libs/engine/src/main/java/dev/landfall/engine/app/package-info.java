/** What the task and the stream apps share: their options as Data Flow passes them, and the dashboard's form. */
@NullMarked
package dev.landfall.engine.app;

import org.jspecify.annotations.NullMarked;
