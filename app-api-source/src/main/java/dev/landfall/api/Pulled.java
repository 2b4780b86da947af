package dev.landfall.api;

import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Increment;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.SplitReader;
import dev.landfall.core.source.TargetType;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.formats.table.Layout;
import dev.landfall.formats.table.Scan;
import dev.landfall.formats.table.Shape;
import dev.landfall.formats.table.Survey;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The records of one pull, as one split: a later pull would give other pages, so there is nothing to resume.
 *
 * @param scans one for each of the pages' inputs
 * @param after the position once this has landed, from the shape that the table has then
 */
record Pulled(
        Scope scope,
        Pages pages,
        Survey survey,
        List<Scan> scans,
        Layout layout,
        Function<Shape, String> after,
        List<String> ownNotes)
        implements Increment {

    @Override
    public String position() {
        return after.apply(layout.shape());
    }

    @Override
    public TableSchema schema() {
        return layout.schema();
    }

    @Override
    public List<String> notes() {
        return Stream.concat(ownNotes.stream(), layout.notes().stream()).toList();
    }

    @Override
    public Increment landingIn(Map<String, TargetType> types) {
        return new Pulled(scope, pages, survey, scans, survey.layout(types), after, ownNotes);
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return new SplitPlan(
                List.of(new Split(1, "", SyncReport.counted(pages.count(), "page"))), false, pages.records());
    }

    @Override
    public SplitReader open(Split split) {
        return layout.open(pages.inputs(), scans, List.of());
    }
}
