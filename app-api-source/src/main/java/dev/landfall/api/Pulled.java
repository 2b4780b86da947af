package dev.landfall.api;

import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Increment;
import dev.landfall.core.source.SourceTable;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.SplitReader;
import dev.landfall.engine.report.SyncReport;
import java.util.List;
import java.util.function.Supplier;

/** The records of one pull, as one split: a later pull would give other pages, so there is nothing to resume. */
final class Pulled implements Increment {
    private final Scope scope;
    private final TableSchema schema;
    private final Supplier<SplitReader> rows;
    private final SplitPlan plan;
    private final String position;
    private final List<String> notes;

    Pulled(
            Scope scope,
            TableSchema schema,
            Supplier<SplitReader> rows,
            Pages pages,
            String position,
            List<String> notes) {
        this.scope = scope;
        this.schema = schema;
        this.rows = rows;
        this.plan = new SplitPlan(
                List.of(new Split(1, "", SyncReport.counted(pages.count(), "page"))), false, pages.records());
        this.position = position;
        this.notes = notes;
    }

    static Pulled nothing(SourceTable table, String position, List<String> notes) {
        return new Pulled(
                Scope.NOTHING,
                new TableSchema(table.path(), List.of(), List.of(), null),
                () -> {
                    throw new IllegalStateException("There is nothing to read");
                },
                new Pages(""),
                position,
                notes);
    }

    @Override
    public Scope scope() {
        return scope;
    }

    @Override
    public String position() {
        return position;
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return plan;
    }

    @Override
    public SplitReader open(Split split) {
        return rows.get();
    }
}
