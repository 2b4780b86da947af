/** The PostgreSQL that Landfall runs by itself when the user names no target. */
@NullMarked
package dev.landfall.embedded;

import org.jspecify.annotations.NullMarked;
