/** What Flink loads. It must name no class of Landfall's, which are loaded apart. */
@NullMarked
package dev.landfall.flink;

import org.jspecify.annotations.NullMarked;
