/** The Spring Batch step that copies one split, with its reader, processor, writer and skip policy. */
@NullMarked
package dev.landfall.tablesync.step;

import org.jspecify.annotations.NullMarked;
