/** Compares a source's model with its table, and has the writer create or alter the table to fit. */
@NullMarked
package dev.landfall.modelsync;

import org.jspecify.annotations.NullMarked;
