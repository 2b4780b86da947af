/** MySQL and MariaDB as targets. */
@NullMarked
package dev.landfall.writer.mysql;

import org.jspecify.annotations.NullMarked;
