package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.schema.TablePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Publishes a table after those that its foreign keys refer to, so that no row is rejected for coming early. */
final class PublishOrder {
    private PublishOrder() {}

    /** The tables of each wave can be published side by side. Tables that refer to each other come last. */
    static List<List<TableRun>> waves(List<TableRun> tables) {
        List<List<TableRun>> waves = new ArrayList<>();
        List<TableRun> waiting = tables;
        while (!waiting.isEmpty()) {
            Set<TablePath> unpublished = waiting.stream().map(TableRun::target).collect(Collectors.toSet());
            Map<Boolean, List<TableRun>> blocked = waiting.stream()
                    .collect(Collectors.partitioningBy(
                            table -> table.parents().stream().anyMatch(unpublished::contains)));
            List<TableRun> free = requireNonNull(blocked.get(false));
            waves.add(free.isEmpty() ? waiting : free);
            waiting = free.isEmpty() ? List.of() : requireNonNull(blocked.get(true));
        }
        return waves;
    }
}
