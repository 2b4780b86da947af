/**
 * What a source implements. Every method may throw {@code LandfallException}; one of the kind {@code TRANSIENT} makes
 * the engine close the source, open it again and plan anew from the ledger. A row's own values never cause an exception:
 * they make a reject in its batch.
 */
@NullMarked
package dev.landfall.connector.source;

import org.jspecify.annotations.NullMarked;
