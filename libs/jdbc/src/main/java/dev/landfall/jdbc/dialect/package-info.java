@NullMarked
package dev.landfall.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
