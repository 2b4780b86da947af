/** The {@code jdbc-reader} stream app. */
@NullMarked
package dev.landfall.reader.app;

import org.jspecify.annotations.NullMarked;
