/** The declarations of the options of an HTTP API. */
@NullMarked
package dev.landfall.api.option;

import org.jspecify.annotations.NullMarked;
