/** The {@code landfall connection} commands. */
@NullMarked
package dev.landfall.cli.connection;

import org.jspecify.annotations.NullMarked;
