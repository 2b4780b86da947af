/** The PostgreSQL that Landfall runs by itself when the user names no target. */
@NullMarked
package dev.landfall.cli.warehouse;

import org.jspecify.annotations.NullMarked;
