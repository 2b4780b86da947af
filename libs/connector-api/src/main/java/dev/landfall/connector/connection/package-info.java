/** Names for sources and targets, kept with their passwords in Landfall's home. */
@NullMarked
package dev.landfall.connector.connection;

import org.jspecify.annotations.NullMarked;
