/** The {@code jdbc-writer} stream app. */
@NullMarked
package dev.landfall.writer.app;

import org.jspecify.annotations.NullMarked;
