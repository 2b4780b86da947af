/** What is loaded apart from the cluster. It must name no class of Flink's. */
@NullMarked
package dev.landfall.flink.worker;

import org.jspecify.annotations.NullMarked;
