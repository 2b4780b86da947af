package dev.landfall.engine.overlap;

import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Split;

/** The overlap of a task's load, whose splits together are one scan. */
public record ScanOverlap(Overlap overlap, CursorRange range) {
    public OverlapFilter filter(Split split) {
        OverlapFilter filter = overlap.filter(split);
        filter.beginScan(range);
        return filter;
    }
}
