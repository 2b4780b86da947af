/** Reads MySQL and MariaDB. */
@NullMarked
package dev.landfall.reader.mysql;

import org.jspecify.annotations.NullMarked;
