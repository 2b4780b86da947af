package dev.landfall.connector.source;

import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/** The scan of a source that has found nothing new. */
record EmptyScan(TableSchema schema, String position, List<String> notes) implements Scan {
    @Override
    public Scope scope() {
        return Scope.NOTHING;
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return new SplitPlan(List.of(), false, 0);
    }

    @Override
    public SplitReader open(Split split) {
        throw new IllegalStateException("There is nothing to read");
    }
}
