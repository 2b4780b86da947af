/** The connector that reads tables over JDBC. */
@NullMarked
package dev.landfall.reader;

import org.jspecify.annotations.NullMarked;
