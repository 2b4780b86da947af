package dev.landfall.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job under one runner, between two servers of its own. Files have no source server.
 *
 * @param folder whether the rows land in a folder, so that the target's server has only the ledger
 */
record Scenario(Runner runner, Job job, @Nullable DatabaseProduct source, DatabaseProduct target, boolean folder) {
    enum Runner {
        TASK,
        FOLLOW,
        STREAM
    }

    static List<Scenario> all() {
        List<Scenario> all = new ArrayList<>();
        for (Runner runner : Runner.values()) {
            for (DatabaseProduct target : DatabaseProduct.values()) {
                for (DatabaseProduct source : DatabaseProduct.values()) {
                    all.add(new Scenario(
                            runner, runner == Runner.TASK ? Job.REPLACE : Job.CAPTURE, source, target, false));
                    all.add(new Scenario(runner, source == target ? Job.APPEND : Job.UPSERT, source, target, false));
                }
                all.add(new Scenario(runner, Job.FILES, null, target, false));
            }
            all.add(new Scenario(runner, Job.APPEND, DatabaseProduct.POSTGRES, DatabaseProduct.POSTGRES, true));
            all.add(new Scenario(
                    runner,
                    runner == Runner.TASK ? Job.APPEND : Job.CAPTURE,
                    DatabaseProduct.MARIADB,
                    DatabaseProduct.MARIADB,
                    true));
        }
        return all;
    }

    /** Such as {@code follow-capture-mariadb-postgres}, or {@code task-append-postgres-postgres-folder}. */
    String name() {
        return Stream.of(runner, job, source, target)
                .filter(Objects::nonNull)
                .map(part -> part.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("-", "", folder ? "-folder" : ""));
    }

    /** Every fault that can befall it. */
    List<Fault> faults() {
        return Fault.ALL.stream()
                .filter(fault -> switch (fault.place()) {
                    case SOURCE -> source != null;
                    case KAFKA, SINK -> runner == Runner.STREAM;
                    case TEMPORARY_SPACE -> job == Job.FILES;
                    case LANDFALL, TARGET -> true;
                })
                .toList();
    }
}
