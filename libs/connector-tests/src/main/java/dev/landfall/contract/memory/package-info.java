/** A source and a target in memory, which are the other end for the connector that is being tested. */
@NullMarked
package dev.landfall.contract.memory;

import org.jspecify.annotations.NullMarked;
