/** What a source implements whose reading never ends, such as a change log or a broker's topic. */
@NullMarked
package dev.landfall.connector.change;

import org.jspecify.annotations.NullMarked;
