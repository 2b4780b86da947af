package dev.landfall.api;

import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.source.TargetType;
import dev.landfall.formats.table.InferredSchema;
import dev.landfall.formats.table.InferredTable;
import dev.landfall.formats.table.InputProfile;
import dev.landfall.formats.table.SchemaInference;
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
record PulledRecords(
        Scope scope,
        Pages pages,
        SchemaInference inference,
        List<InputProfile> scans,
        InferredTable layout,
        Function<InferredSchema, String> after,
        List<String> ownNotes)
        implements Scan {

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
    public Scan withTargetTypes(Map<String, TargetType> types) {
        return new PulledRecords(scope, pages, inference, scans, inference.layout(types), after, ownNotes);
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return new SplitPlan(List.of(new Split(1, "", Plurals.counted(pages.count(), "page"))), false, pages.records());
    }

    @Override
    public SplitReader open(Split split) {
        return layout.open(pages.inputs(), scans, List.of());
    }
}
