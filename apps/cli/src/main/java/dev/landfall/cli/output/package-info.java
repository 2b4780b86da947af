/** What the person at the terminal sees. */
@NullMarked
package dev.landfall.cli.output;

import org.jspecify.annotations.NullMarked;
