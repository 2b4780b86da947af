@NullMarked
package dev.landfall.testkit.manual;

import org.jspecify.annotations.NullMarked;
