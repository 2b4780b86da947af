/** MySQL and MariaDB: their dialect, types and catalog. */
@NullMarked
package dev.landfall.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
