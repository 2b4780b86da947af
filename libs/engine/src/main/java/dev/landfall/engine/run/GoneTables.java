package dev.landfall.engine.run;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.report.GoneTable;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Monitoring;
import dev.landfall.ledger.TableMark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the tables that earlier runs of this job have synced, and that the source no longer has. */
record GoneTables(Options options, Source source, ManagedTarget managed) {
    private static final Pattern LOGIN = Pattern.compile("(?<=//)[^/@]*(?=@)|(?<=[?&;]user=)[^&;]*");

    /**
     * Marks those tables in the ledger, and returns the ones that the user has not retired.
     *
     * @param assigned the tables that this run syncs
     */
    List<GoneTable> mark(Set<TablePath> assigned) {
        // A query has no source table, and it is normal for files to come and go.
        if (Sources.can(options, Feature.OWN_POSITION) || options.has(SourceOptions.QUERY)) {
            return List.of();
        }
        Monitoring ledger = managed.ledger().monitoring();
        Map<TablePath, Job> others = new TreeMap<>(ledger.owners());
        others.keySet().removeAll(assigned);
        others.values()
                .removeIf(job -> Jobs.isStream(job)
                        || !TableSelection.covers(options, source, job.source().table()));
        if (others.isEmpty()) {
            return List.of();
        }
        String server = source.identity();
        others.values()
                .removeIf(job -> !Jobs.readsFrom(job, server)
                        || !Jobs.readsSameTable(Jobs.of(job.source(), Jobs.server(job), options), job));
        Map<TablePath, SourceTable.Kind> listed = others.isEmpty() ? Map.of() : Sources.tableKinds(source);
        List<GoneTable> gone = new ArrayList<>();
        others.forEach((target, job) -> {
            SourceTable.Kind kind = listed.get(job.source().table());
            boolean passedOver = kind != null && kind != SourceTable.Kind.TABLE && Jobs.readPlainTable(job);
            boolean exported = managed.isWrittenWhole(target);
            if ((kind == null || passedOver) && wasReadByThisLogin(target) && (!exported || mayExist(target))) {
                gone.add(new GoneTable(job.source(), target, passedOver, exported));
            }
        });
        if (gone.isEmpty()) {
            return gone;
        }
        ledger.mark(TableMark.Kind.SOURCE_GONE, 0, gone.stream().collect(toMap(GoneTable::target, GoneTable::reason)));
        Set<TablePath> retired = ledger.marks().stream()
                .filter(mark -> mark.kind() == TableMark.Kind.RETIRED)
                .map(TableMark::target)
                .collect(toSet());
        return gone.stream().filter(table -> !retired.contains(table.target())).toList();
    }

    private boolean mayExist(TablePath table) {
        try {
            return managed.exists(table);
        } catch (LandfallException e) {
            // A login may be allowed to write and not to look, which must not fail its run.
            return true;
        }
    }

    /** Whether this login last read the table. Another login may see tables that are hidden from this one. */
    private boolean wasReadByThisLogin(TablePath table) {
        Optional<String> own = login(EndpointOptions.SOURCE.resolve(options).recorded());
        return managed.ledger()
                .monitoring()
                .lastSource(table)
                .flatMap(GoneTables::login)
                .map(last -> own.orElse(last).equals(last))
                .orElse(true);
    }

    private static Optional<String> login(String url) {
        return LOGIN.matcher(url).results().map(MatchResult::group).findFirst();
    }
}
