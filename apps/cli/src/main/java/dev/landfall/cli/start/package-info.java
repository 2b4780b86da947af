@NullMarked
package dev.landfall.cli.start;

import org.jspecify.annotations.NullMarked;
