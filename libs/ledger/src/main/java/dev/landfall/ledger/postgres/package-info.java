/** The ledger in PostgreSQL. */
@NullMarked
package dev.landfall.ledger.postgres;

import org.jspecify.annotations.NullMarked;
