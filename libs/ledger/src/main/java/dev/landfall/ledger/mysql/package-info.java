/** The ledger in MySQL and MariaDB, where DDL commits by itself. */
@NullMarked
package dev.landfall.ledger.mysql;

import org.jspecify.annotations.NullMarked;
