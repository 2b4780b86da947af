package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.ChosenName;
import dev.landfall.ledger.Job;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The tables of a run, each with its target and its job. A run builds this first, and then plans each table.
 *
 * @param chosenNames the targets that Landfall named, rather than the user
 */
public record Workload(List<Assignment> assignments, Map<ChosenName, TablePath> chosenNames) {

    /**
     * Selects the tables, and names their targets.
     *
     * @param missing receives the error for each name that matches no table, and may throw it
     */
    public static Workload of(
            Options options, Source source, ManagedTarget target, Consumer<LandfallException> missing) {
        Map<ChosenName, TablePath> recorded = target.ledger().tableNames();
        OwnTables own = new OwnTables(options, source);
        List<SourceTable> tables = own.withoutLoaded(TableSelection.of(options, source, missing), recorded.values());
        TableNaming naming = new TableNaming(options, source.name(), target.defaultSchema());
        if (naming.isFixed() && tables.size() > 1) {
            throw LandfallException.usage(
                    "%s is for a single table, but %s are selected. Name one with %s, put {table} in it, or --merge them."
                            .formatted(SyncOptions.TARGET_TABLE, tables.size(), SyncOptions.TABLE));
        }
        List<TablePath> paths = tables.stream().map(SourceTable::path).toList();
        Map<ChosenName, TablePath> chosen = new HashMap<>();
        List<TablePath> targets;
        if (target.capabilities().has(TargetCapabilities.Feature.NAMES_TABLES)) {
            targets = naming.askTarget(target, paths, grows(options));
        } else {
            List<ChosenName> wishes = paths.stream().map(naming::wish).toList();
            chosen.putAll(naming.isFixed() ? Map.of() : TableNaming.choose(wishes, recorded));
            targets = wishes.stream()
                    .map(wish -> chosen.getOrDefault(wish, wish.wish()))
                    .toList();
        }
        String server = source.identity();
        Options recordedOptions = withSlicesZone(options, source);
        boolean ownPosition = Sources.can(options, Feature.OWN_POSITION);
        List<Assignment> assignments = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {

            Job job = Jobs.reading(Jobs.of(naming.nameOf(paths.get(i)), server, recordedOptions), tables.get(i));
            assignments.add(new Assignment(tables.get(i), targets.get(i), ownPosition ? Jobs.ofRecords(job) : job));
        }
        own.checkNoneIsWritten(assignments);
        source.stamp()
                .ifPresent(
                        stamp -> assignments.replaceAll(new ServerRecognition(options, source, target, stamp)::settle));
        return new Workload(assignments, chosen);
    }

    /** Whether the job adds to its tables from one load to the next. */
    private static boolean grows(Options options) {
        return options.is(WriteOptions.MODE, WriteOptions.Mode.APPEND)
                || options.has(CursorOptions.CURSOR)
                || options.isOn(CursorOptions.FOLLOW);
    }

    /** The target must cut a slice where the source does, so a job that names no zone is recorded with the source's. */
    private static Options withSlicesZone(Options options, Source source) {
        if (!options.has(LoadOptions.REPLACE_WHERE)
                || SourceOptions.sqlZone(options).named() != null) {
            return options;
        }
        return options.with(
                SourceOptions.ZONE, source.sqlZone().map(ZoneId::getId).stream().toList());
    }

    /** The same tables under their {@link ManagedTarget#spareName spare names}, if they all have one. */
    public Optional<Workload> withSpareNames(ManagedTarget target, int number) {
        List<Assignment> renamed = assignments.stream()
                .flatMap(each -> target.spareName(each.target(), number).stream()
                        .map(spare -> new Assignment(each.table(), spare, each.job())))
                .toList();
        return renamed.size() == assignments.size()
                ? Optional.of(new Workload(renamed, chosenNames))
                : Optional.empty();
    }

    public List<TablePath> targets() {
        return assignments.stream().map(Assignment::target).toList();
    }
}
