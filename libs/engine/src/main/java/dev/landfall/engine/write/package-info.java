/**
 * The one write path, which tasks, streams, replays, repairs and declared models all take. A {@link
 * dev.landfall.engine.write.StagedLoad} is begun, the rows of each of its splits go through a {@link
 * dev.landfall.engine.write.SplitPipeline}, and the load is then published.
 */
@NullMarked
package dev.landfall.engine.write;

import org.jspecify.annotations.NullMarked;
