package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.name.OdsNames;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceTable;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The tables of a run.
 *
 * @param chosenNames the targets that Landfall named, rather than the user
 */
public record Workload(List<Assignment> assignments, Map<SourceName, TablePath> chosenNames) {
    private static final String ODS = "ods";

    public static Workload of(Options options, Source source, Ledger ledger) {
        List<SourceTable> tables = new TableSelection(source.name(), source.tables())
                .select(options.all(SyncOptions.TABLE), options.all(SyncOptions.EXCLUDE_TABLE));
        String prefix = options.get(SyncOptions.NAME).orElse(source.name());
        List<SourceName> names = tables.stream()
                .map(table -> new SourceName(prefix, table.path()))
                .toList();
        TablePath given = options.get(SyncOptions.TARGET_TABLE).orElse(null);
        if (given != null && tables.size() > 1) {
            throw LandfallException.usage("%s is for a single table, but %s are selected. Name one with %s."
                    .formatted(SyncOptions.TARGET_TABLE, tables.size(), SyncOptions.TABLE));
        }
        Map<SourceName, TablePath> chosen = given == null ? choose(names, ledger.tableNames()) : Map.of();

        Map<String, String> traits = new HashMap<>();
        traits.put("source server", source.identity());
        options.get(SyncOptions.WHERE).ifPresent(where -> traits.put(SyncOptions.WHERE.toString(), where.strip()));
        List<Assignment> assignments = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            TablePath target = given == null ? requireNonNull(chosen.get(names.get(i))) : checked(given);
            assignments.add(new Assignment(tables.get(i), target, new Job(names.get(i), traits)));
        }
        return new Workload(assignments, chosen);
    }

    private static TablePath checked(TablePath given) {
        if (given.schema().startsWith("_landfall") || given.name().startsWith("_landfall")) {
            throw LandfallException.usage("Names that start with _landfall are the ledger's. Choose another "
                    + SyncOptions.TARGET_TABLE + ".");
        }
        return given.schema().isEmpty() ? new TablePath(ODS, given.name()) : given;
    }

    private static Map<SourceName, TablePath> choose(List<SourceName> sources, Map<SourceName, TablePath> recorded) {
        Map<String, String> known = new HashMap<>();
        recorded.forEach((source, target) -> known.put(original(source), target.name()));
        Map<String, String> wanted = new LinkedHashMap<>();
        for (SourceName source : sources) {
            TablePath table = source.table();
            String schema = table.inDefaultSchema() ? "" : table.schema() + "_";
            wanted.put(original(source), (source.source() + "_" + schema + table.name()).toLowerCase(Locale.ROOT));
        }
        Map<String, String> names = OdsNames.assign(wanted, known, Set.of());
        Map<SourceName, TablePath> targets = new LinkedHashMap<>();
        sources.forEach(source -> targets.put(source, new TablePath(ODS, requireNonNull(names.get(original(source))))));
        return targets;
    }

    private static String original(SourceName source) {
        return String.join(
                "\0", source.source(), source.table().schema(), source.table().name());
    }

    public List<TablePath> targets() {
        return assignments.stream().map(Assignment::target).toList();
    }
}
