/** Options as data, and the options that have one meaning for every connector. */
@NullMarked
package dev.landfall.connector.option;

import org.jspecify.annotations.NullMarked;
