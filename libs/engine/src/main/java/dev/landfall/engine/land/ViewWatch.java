package dev.landfall.engine.land;

import dev.landfall.core.ledger.TableMark;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.report.BrokenViews;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the views that a rename or a drop breaks, in a target whose views go by names. It is made before the edit. */
final class ViewWatch {
    private final Berth berth;
    private final List<String> brokenBefore;
    private final Set<String> marked;

    ViewWatch(Berth berth, TablePath table) {
        this.berth = berth;
        this.brokenBefore = berth.target().brokenViews();
        this.marked = brokenBefore.isEmpty()
                ? Set.of()
                : berth.monitoring().marks().stream()
                        .filter(mark -> mark.kind() == TableMark.Kind.BROKE_VIEWS
                                && mark.target().equals(table))
                        .flatMap(mark -> mark.detail().lines())
                        .collect(Collectors.toSet());
    }

    /** Tells the listener and {@code status} of the views that the table's edits have broken. It is given the table's path after the edit. */
    void report(Supplier<TablePath> edited, LandingListener listener) {
        List<String> views = berth.target().brokenViews().stream()
                .filter(view -> marked.contains(view) || !brokenBefore.contains(view))
                .toList();
        if (!views.isEmpty()) {
            TablePath table = edited.get();
            berth.monitoring()
                    .mark(TableMark.Kind.BROKE_VIEWS, berth.run().id(), Map.of(table, String.join("\n", views)));
            listener.notice(table + " " + BrokenViews.words(views));
        }
    }
}
