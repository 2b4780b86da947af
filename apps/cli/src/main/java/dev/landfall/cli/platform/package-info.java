/** Spring Cloud Data Flow on this machine: {@code up}, {@code down} and {@code shell}. */
@NullMarked
package dev.landfall.cli.platform;

import org.jspecify.annotations.NullMarked;
