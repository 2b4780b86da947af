/** What each command does. */
@NullMarked
package dev.landfall.cli.command;

import org.jspecify.annotations.NullMarked;
