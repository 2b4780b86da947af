/** Every option, declared once, and the values that a user gave them. */
@NullMarked
package dev.landfall.engine.options;

import org.jspecify.annotations.NullMarked;
