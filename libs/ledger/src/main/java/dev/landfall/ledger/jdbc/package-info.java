/** The ledger's tables in a JDBC database. */
@NullMarked
package dev.landfall.ledger.jdbc;

import org.jspecify.annotations.NullMarked;
