/**
 * The interfaces of a source whose reads end.
 *
 * <p>A {@link dev.landfall.connector.source.SourceConnector} opens a {@link dev.landfall.connector.source.Source},
 * which lists its tables. For each table the engine asks for a {@link dev.landfall.connector.source.Scan}, divides it
 * into splits, and reads each split on one thread with a {@link dev.landfall.connector.source.SplitReader}.
 *
 * <p>Every method may throw {@code LandfallException}. If its kind is {@code TRANSIENT}, the engine closes the source,
 * opens it again, and plans the remaining work from the ledger. A bad value in a row must never cause an exception. It
 * makes a reject in the row's batch instead.
 */
@NullMarked
package dev.landfall.connector.source;

import org.jspecify.annotations.NullMarked;
