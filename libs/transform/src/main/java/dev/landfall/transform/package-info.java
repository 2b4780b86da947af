/**
 * Picks, changes and filters rows as they leave their source. Nothing after it sees the source's own values: rejects,
 * messages and comparisons are all of the transformed rows.
 */
@NullMarked
package dev.landfall.transform;

import org.jspecify.annotations.NullMarked;
