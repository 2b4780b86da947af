@NullMarked
package dev.landfall.soak;

import org.jspecify.annotations.NullMarked;
