package dev.landfall.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job under one runner, between two servers of its own. Files have no source server. */
record Scenario(Runner runner, Job job, @Nullable DatabaseProduct source, DatabaseProduct target) {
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
                    all.add(new Scenario(runner, runner == Runner.TASK ? Job.REPLACE : Job.CAPTURE, source, target));
                    all.add(new Scenario(runner, source == target ? Job.APPEND : Job.UPSERT, source, target));
                }
                all.add(new Scenario(runner, Job.FILES, null, target));
            }
        }
        return all;
    }

    /** Such as {@code follow-capture-mariadb-postgres}. */
    String name() {
        return Stream.of(runner, job, source, target)
                .filter(Objects::nonNull)
                .map(part -> part.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("-"));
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
