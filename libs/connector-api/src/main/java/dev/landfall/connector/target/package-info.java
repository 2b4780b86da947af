/**
 * What a target implements: a {@link dev.landfall.connector.target.TargetConnector} opens a {@link
 * dev.landfall.connector.target.Target}, which gives a {@link dev.landfall.connector.target.TableLoad} for each table,
 * which gives a {@link dev.landfall.connector.target.SplitWriter} for each split.
 *
 * <p>Every method may throw a {@code LandfallException}. One of the kind {@code TRANSIENT} makes the engine close the
 * target, open it again and plan anew from the ledger. Only an error that a row's own values cause makes a reject.
 */
@NullMarked
package dev.landfall.connector.target;

import org.jspecify.annotations.NullMarked;
