/**
 * The source's side of a job that never ends, whether its rows go to a broker or straight to a target.
 *
 * <p>{@link dev.landfall.engine.follow.Poller} makes a change source of a source whose reads end. {@link
 * dev.landfall.engine.follow.CollectorChain} throttles and transforms what any change source sends, and {@link
 * dev.landfall.engine.follow.ChangeSourceThread} runs and stops it. Nothing here uses the ledger, since a stream's
 * source app has none.
 */
@NullMarked
package dev.landfall.engine.follow;

import org.jspecify.annotations.NullMarked;
