package dev.landfall.jobs.datax;

import dev.landfall.jobs.variable.OptionTemplate;
import java.util.List;

/**
 * What a reader reads.
 *
 * @param together the options that read it all
 * @param apart the options that read each of its tables or queries; none for files and streams
 * @param width how many columns it lists, or 0 if that shows only when it runs
 */
record ReaderOptions(OptionTemplate together, List<OptionTemplate> apart, int width) {}
