package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a job whose source is its own warehouse from reading what it writes. */
public final class OwnTables {
    private final Options options;
    private final Source source;
    private @Nullable Boolean oneDatabase;

    public OwnTables(Options options, Source source) {
        this.options = options;
        this.source = source;
    }

    /** Returns the tables without those that Landfall itself has loaded here, unless the user has named them. */
    List<SourceTable> withoutLoaded(List<SourceTable> tables, Collection<TablePath> loaded) {
        Set<TablePath> targets = new HashSet<>(loaded);
        List<String> named = options.all(SyncOptions.TABLE);
        return tables.stream()
                .filter(table -> !targets.contains(inTarget(table))
                        || named.contains(table.path().name())
                        || named.contains(inTarget(table).toString())
                        || !isOneDatabase(table.path().schema().isEmpty()))
                .toList();
    }

    /** Does the same for a caller that has no target open. */
    public List<SourceTable> withoutLoaded(List<SourceTable> tables) {

        try (ManagedTarget target = ManagedTarget.open(options, 1)) {
            return withoutLoaded(tables, target.ledger().tableNames().values());
        }
    }

    void checkNoneIsWritten(List<Assignment> assignments) {
        Set<TablePath> read = assignments.stream()
                .map(assignment -> inTarget(assignment.table()))
                .collect(Collectors.toSet());
        for (Assignment assignment : assignments) {
            if (read.contains(assignment.target())
                    && !options.has(SourceOptions.QUERY)
                    && isOneDatabase(assignment.table().path().schema().isEmpty())) {
                throw LandfallException.usage(
                        "%s would be both read and written, since the source is the target. Choose another %s."
                                .formatted(assignment.target(), SyncOptions.TARGET_TABLE));
            }
        }
    }

    private TablePath inTarget(SourceTable table) {
        return table.path().schema().isEmpty()
                ? new TablePath(source.name(), table.path().name())
                : table.path();
    }

    /** Asked only when names coincide, as it takes another connection. */
    private boolean isOneDatabase(boolean wholeServer) {
        if (!Sources.can(options, Feature.SQL)
                || !ManagedTarget.connector(options).capabilities().has(TargetCapabilities.Feature.SQL)) {
            return false;
        }
        if (oneDatabase == null) {
            try (Source target = Sources.openTarget(options.with(SyncOptions.CHANNELS, List.of("1")), null)) {
                // Where tables have no schema, a target can be any database of its server.
                oneDatabase = wholeServer
                        ? server(target).equals(server(source))
                        : target.identity().equals(source.identity());
            }
        }
        return oneDatabase;
    }

    /** An identity ends in its database's name. */
    private static String server(Source database) {
        return database.identity().replaceFirst(Pattern.quote(database.name()) + "$", "");
    }
}
