package dev.landfall.engine.sink;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.BrokenViews;
import dev.landfall.ledger.TableMark;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Finds the views that a rename or a drop breaks, in a target whose views refer to tables by name. Create it before the
 * change.
 */
final class BrokenViewReporter {
    private final SinkSession session;
    private final List<String> brokenBefore;
    private final Set<String> marked;

    BrokenViewReporter(SinkSession session, TablePath table) {
        this.session = session;
        this.brokenBefore = session.target().brokenViews();
        this.marked = brokenBefore.isEmpty()
                ? Set.of()
                : session.monitoring().marks().stream()
                        .filter(mark -> mark.kind() == TableMark.Kind.BROKE_VIEWS
                                && mark.target().equals(table))
                        .flatMap(mark -> mark.detail().lines())
                        .collect(Collectors.toSet());
    }

    /**
     * Tells the listener and {@code status} which views the table's changes have broken.
     *
     * @param edited gives the table's path after the change
     */
    void report(Supplier<TablePath> edited, SinkListener listener) {
        List<String> views = session.target().brokenViews().stream()
                .filter(view -> marked.contains(view) || !brokenBefore.contains(view))
                .toList();
        if (!views.isEmpty()) {
            TablePath table = edited.get();
            session.monitoring()
                    .mark(TableMark.Kind.BROKE_VIEWS, session.run().id(), Map.of(table, String.join("\n", views)));
            listener.notice(table + " " + BrokenViews.words(views));
        }
    }
}
