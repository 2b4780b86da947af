package dev.landfall.connector.source;

import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Map;

/** What a source gives when nothing is new. */
record NoIncrement(TableSchema schema, String position, List<String> notes) implements Increment {

    @Override
    public Scope scope() {
        return Scope.NOTHING;
    }

    @Override
    public Increment landingIn(Map<String, TargetType> types) {
        return this;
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
