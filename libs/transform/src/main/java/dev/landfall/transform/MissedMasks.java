package dev.landfall.transform;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.record.Names;
import java.util.List;

/** Checks one table for masks and hashes that may have missed the value which they were meant to hide. */
final class MissedMasks {

    private final TableSchema source;
    private final Pipeline pipeline;
    private final List<Step.OfColumn> concealing;

    /** The steps are all of the job's, and the pipeline has those of this table. */
    MissedMasks(TableSchema source, Pipeline pipeline, List<Step> steps) {
        this.source = source;
        this.pipeline = pipeline;
        this.concealing = Step.byName(steps).filter(Step::conceals).toList();
    }

    /** Fails if a value that a step names is known to get past it. */
    void check(TransformContext.Columns columns) {

        boolean overflows = source.columns().stream().anyMatch(ControlColumns::isOrigin)
                && pipeline.outputs().stream()
                        .anyMatch(slot -> Names.EXTRA.equals(slot.carries()) && !slot.isConcealed());
        for (Step.OfColumn step : concealing) {
            ColumnName column = step.column();
            if (overflows && step.isFor(source.path()) && (column.isPattern() || pipeline.missed(step))) {
                throw step.text()
                        .wrong("in %s such a field may be in %s. Give it a column with %s, or hash %2$s too"
                                .formatted(source.path(), Names.EXTRA, FormatOptions.MODEL));
            } else if (columns.areAll() && !column.isPattern() && pipeline.missed(step) && has(column.name())) {
                throw step.text().wrong("that column is computed only later. Put this step after it");
            }
        }
    }

    private boolean has(String column) {
        return pipeline.named(column).isPresent();
    }
}
