/** Runs the real engine in the test's own JVM, watches what it asks of a target, and makes it crash. */
@NullMarked
package dev.landfall.contract.engine;

import org.jspecify.annotations.NullMarked;
