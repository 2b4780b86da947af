/** The ledger's tables, in the target database. */
@NullMarked
package dev.landfall.jdbc.ledger;

import org.jspecify.annotations.NullMarked;
