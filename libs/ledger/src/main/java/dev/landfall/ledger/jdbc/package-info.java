/** The ledger's tables, in the target database. */
@NullMarked
package dev.landfall.ledger.jdbc;

import org.jspecify.annotations.NullMarked;
