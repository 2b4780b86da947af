package dev.landfall.engine.target;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.target.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a target's tables back through {@link Target#scan}, for the code that compares them with a source. */
record TargetAsSource(ManagedTarget managed, Target target) implements Source {
    @Override
    public String identity() {
        return target.identity();
    }

    @Override
    public List<SourceTable> tables() {
        return managed.ledger().status().stream()
                .map(table -> new SourceTable(table.target(), SourceTable.Kind.TABLE))
                .toList();
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        return target.scan(selection.whole(managed.describe(table.path())
                .orElseThrow(
                        () -> LandfallException.retryable(table.path() + " was removed while it was being read."))));
    }
}
