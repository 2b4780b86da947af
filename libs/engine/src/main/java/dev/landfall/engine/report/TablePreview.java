package dev.landfall.engine.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run would do with one table.
 *
 * @param splits the bounds of each split still to be copied
 * @param rows a few rows as they would land, under the given columns
 */
public record TablePreview(
        TableReport report,
        long estimatedRows,
        List<String> splits,
        List<String> columns,
        List<List<@Nullable String>> rows) {}
