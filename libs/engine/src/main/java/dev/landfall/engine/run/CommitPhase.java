package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.util.Channels;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The last stage of a run: its tables are published, and then the statements that wait for them all are run. */
record CommitPhase(List<TableRun> tables, ManagedTarget target) {
    /** Returns what went wrong once some table's rows were in, which is the run's failure and not that table's. */
    Optional<LandfallException> conclude(Run run, int channels) {
        for (List<TableRun> wave : waves()) {
            Channels.each(channels, wave, table -> table.conclude(target, run));
        }
        return tables.stream()
                .flatMap(table -> Stream.ofNullable(table.failureAfterPublishing()))
                .reduce((first, next) ->
                        new LandfallException(first.kind(), first.getMessage() + " " + next.getMessage(), first));
    }

    /** Runs nothing if no table had anything new. */
    Optional<LandfallException> runAfterAll(List<String> statements) {
        try {
            if (!statements.isEmpty() && tables.stream().anyMatch(TableRun::wasLoaded)) {
                target.execute(statements);
            }
            return Optional.empty();
        } catch (LandfallException e) {
            return Optional.of(
                    new LandfallException(e.kind(), WriteOptions.POST_SQL + " failed. " + e.getMessage(), e));
        }
    }

    /**
     * A table comes after those that its foreign keys refer to, so that no row is rejected for coming early. Those of one
     * wave can be published side by side. Tables that refer to each other come last.
     */
    private List<List<TableRun>> waves() {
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
