/** The help, and the list of connectors. Both are made from the declarations of commands, connectors and options. */
@NullMarked
package dev.landfall.cli.help;

import org.jspecify.annotations.NullMarked;
