/**
 * What the sources of messages share: turning messages into rows, and the bytes of a batch in a topic or parked in the
 * ledger.
 */
@NullMarked
package dev.landfall.messages;

import org.jspecify.annotations.NullMarked;
