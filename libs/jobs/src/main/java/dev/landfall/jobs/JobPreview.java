package dev.landfall.jobs;

import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TablePreview;
import java.util.List;

/**
 * What a dry run has found.
 *
 * @param report has the exit code, and any failure that kept a whole sync from being planned
 */
public record JobPreview(List<TablePreview> tables, SyncReport report) {}
