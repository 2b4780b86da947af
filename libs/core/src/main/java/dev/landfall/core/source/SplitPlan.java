package dev.landfall.core.source;

import java.util.List;

/**
 * The splits of one table.
 *
 * @param resumable whether splits read at different times still hold each row once, as ranges of a primary key do
 * @param estimatedRows for progress and ordering only
 */
public record SplitPlan(List<Split> splits, boolean resumable, long estimatedRows) {}
