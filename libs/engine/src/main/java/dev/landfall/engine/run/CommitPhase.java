package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.util.Channels;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The last phase of a run. It publishes the tables, and then runs the user's statements that wait for all of them. */
record CommitPhase(List<TableRun> tables, ManagedTarget target) {
    /**
     * Publishes the tables. Returns whatever went wrong after a table's rows were committed, which is the run's failure
     * and not the table's.
     */
    Optional<LandfallException> conclude(Run run, int channels) {
        for (List<TableRun> group : groups()) {
            Channels.each(channels, group, table -> table.conclude(target, run));
        }
        return tables.stream()
                .flatMap(table -> Stream.ofNullable(table.failureAfterPublishing()))
                .reduce((first, next) ->
                        new LandfallException(first.kind(), first.getMessage() + " " + next.getMessage(), first));
    }

    /** Runs the statements, unless no table had anything new. */
    Optional<LandfallException> runAfterAll(List<String> statements) {
        try {
            if (!statements.isEmpty() && tables.stream().anyMatch(TableRun::wasLoaded)) {
                target.execute(statements);
            }
            return Optional.empty();
        } catch (LandfallException e) {
            return Optional.of(new LandfallException(e.kind(), LoadOptions.POST_SQL + " failed. " + e.getMessage(), e));
        }
    }

    /**
     * Groups the tables so that those of one group can be published in parallel. A table comes after the tables that
     * its foreign keys refer to, so that no row is rejected for coming early. Tables that refer to each other come
     * last.
     */
    private List<List<TableRun>> groups() {
        List<List<TableRun>> groups = new ArrayList<>();
        List<TableRun> waiting = tables;
        while (!waiting.isEmpty()) {
            Set<TablePath> unpublished = waiting.stream().map(TableRun::target).collect(Collectors.toSet());
            Map<Boolean, List<TableRun>> blocked = waiting.stream()
                    .collect(Collectors.partitioningBy(
                            table -> table.parents().stream().anyMatch(unpublished::contains)));
            List<TableRun> free = requireNonNull(blocked.get(false));
            groups.add(free.isEmpty() ? waiting : free);
            waiting = free.isEmpty() ? List.of() : requireNonNull(blocked.get(true));
        }
        return groups;
    }
}
