/** Real database servers for tests, and the means to interrupt them at a known point. */
@NullMarked
package dev.landfall.testkit;

import org.jspecify.annotations.NullMarked;
