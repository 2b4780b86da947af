/**
 * The interfaces of a source whose reads never end, such as a database's change log or a broker's topic.
 *
 * <p>A {@link dev.landfall.connector.change.ChangeSourceConnector} opens a {@link
 * dev.landfall.connector.change.ChangeSource}. That sends batches of rows to a {@link
 * dev.landfall.connector.change.Collector}, and commits them together with a checkpoint. After a restart it reads its
 * last checkpoint from the collector and goes on from there, so no row is lost or doubled.
 */
@NullMarked
package dev.landfall.connector.change;

import org.jspecify.annotations.NullMarked;
