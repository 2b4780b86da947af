/** Tells whoever is on call what is wrong. */
@NullMarked
package dev.landfall.engine.alert;

import org.jspecify.annotations.NullMarked;
