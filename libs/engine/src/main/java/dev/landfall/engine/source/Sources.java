package dev.landfall.engine.source;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.options.OptionRules;
import dev.landfall.transform.Transforms;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks a job's options against its source's capabilities, and opens that source. */
public final class Sources {
    private Sources() {}

    /** The options with what they imply, once they make sense together and for their kind of source. */
    public static Options settle(Options options) {
        Transforms.check(options);
        if (!options.has(EndpointOptions.SOURCE.url())) {
            return OptionRules.settle(options);
        }
        FlinkOptions.check(options);
        return SourceRules.settle(options, SourceConnector.of(options), EndpointOptions.SOURCE.resolve(options));
    }

    /** Whether the source that the options name declares a feature. */
    public static boolean can(Options options, Feature feature) {
        return SourceConnector.of(options).capabilities().has(feature);
    }

    /** Opens the source that the options name. Its shards, merges and queries appear as the tables of one source. */
    public static Source open(Options options) {
        return open(options, queriedTable(options));
    }

    private static Source open(Options options, Optional<TablePath> queried) {
        List<MergeRule> rules =
                options.all(SourceOptions.MERGE).stream().map(MergeRule::parse).toList();
        List<Endpoint> endpoints = endpoints(options);
        List<Source> opened = new ArrayList<>();
        try {
            for (Endpoint endpoint : endpoints) {
                opened.add(connectAny(endpoint, opened.size(), options));
            }
            if (queried.isPresent() && options.has(SourceOptions.UNION)) {
                return UnionSource.of(opened, queried.get(), options);
            }
            queried.ifPresent(name -> opened.replaceAll(source -> new QuerySource(
                    source, name, options.get(SourceOptions.QUERY).orElseThrow())));
            return opened.size() == 1 && rules.isEmpty()
                    ? opened.get(0)
                    : new MergedSource(Shard.all(endpoints, opened), rules, options.all(SyncOptions.EXCLUDE_TABLE));
        } catch (RuntimeException e) {
            opened.forEach(Source::close);
            throw e;
        }
    }

    /** Opens a job's target as a source, which evaluates conditions in that zone or else in UTC. */
    public static Source openTarget(Options options, @Nullable SqlZone zone) {
        Endpoint target = EndpointOptions.TARGET.resolve(options);
        ZoneId named = requireNonNullElse(zone == null ? null : zone.named(), ZoneOffset.UTC);
        Options reading = Options.NONE
                .with(SyncOptions.CHANNELS, List.of(String.valueOf(SyncOptions.channels(options))))
                .with(
                        zone != null && zone.local() ? MappingOptions.LOCAL_ZONE : SourceOptions.ZONE,
                        List.of(named.getId()));
        return Connectors.find(SourceConnector.class, target).open(target, reading);
    }

    /** Whether a job's table is made by a query or a merge, and so is not among those that its source lists. */
    public static boolean isDerived(Options settings) {
        return SourceOptions.SELECTING.stream().anyMatch(settings::has);
    }

    /** Opens the source that the options name as a recorded job saw it, with that job's query, merge and zone. */
    public static Source openAs(Options options, Options settings, TablePath table) {
        Options recorded = options.with(SyncOptions.TABLE, List.of());
        for (Option<?> option : List.of(
                SourceOptions.QUERY,
                SourceOptions.UNION,
                SourceOptions.MERGE,
                SyncOptions.EXCLUDE_TABLE,
                MappingOptions.LOCAL_ZONE,
                SourceOptions.ZONE)) {
            recorded = recorded.with(option, settings.typed(option));
        }
        return open(recorded, settings.has(SourceOptions.QUERY) ? Optional.of(table) : Optional.empty());
    }

    /** The kind of each table that a source lists. Here a merge that matches nothing makes no table, and is no error. */
    public static Map<TablePath, SourceTable.Kind> tableKinds(Source source) {
        Map<TablePath, SourceTable.Kind> kinds = new HashMap<>();
        (source instanceof MergedSource merged ? merged.remainingTables() : source.tables())
                .forEach(table -> kinds.put(table.path(), table.kind()));
        return kinds;
    }

    /** Whether one of a job's merges matches a table of this database. */
    public static boolean merges(Options settings, String database, TablePath table) {
        return settings.all(SourceOptions.MERGE).stream()
                .anyMatch(rule -> MergeRule.parse(rule).apply(database, table).isPresent());
    }

    /** Connects to a database, or else to the first of its fallbacks that answers. With {@code --once} no fallback is
     * tried: the ledger records that key for the server that was read, so another server would load the same rows again. */
    private static Source connectAny(Endpoint endpoint, int place, Options options) {
        try {
            return connect(endpoint, options, place > 0);
        } catch (LandfallException first) {
            for (String fallback :
                    options.has(SyncOptions.ONCE) ? List.<String>of() : options.all(SourceOptions.FALLBACK)) {
                if (fallback.startsWith(place + " ")) {
                    Options other = options.with(SourceOptions.SHARD, List.of())
                            .with(EndpointOptions.SOURCE.url(), List.of(fallback.substring(fallback.indexOf(' ') + 1)));
                    try {
                        return connect(endpoints(other).get(0), options, place > 0);
                    } catch (LandfallException next) {
                        first.addSuppressed(next);
                    }
                }
            }
            throw first;
        }
    }

    private static Source connect(Endpoint endpoint, Options options, boolean further) {
        try {
            return Connectors.find(SourceConnector.class, endpoint).open(endpoint, options);
        } catch (LandfallException e) {
            throw further
                    ? new LandfallException(
                            e.kind(), "A " + SourceOptions.SHARD + " cannot be opened. " + e.getMessage(), e)
                    : e;
        }
    }

    private static List<Endpoint> endpoints(Options options) {
        List<Endpoint> endpoints = new ArrayList<>(List.of(EndpointOptions.SOURCE.resolve(options)));
        for (Endpoint shard : SourceOptions.shards(options)) {
            endpoints.add(shard.password() == null ? EndpointOptions.SOURCE.withPassword(shard, options) : shard);
        }
        options.get(SourceOptions.USER).ifPresent(user -> endpoints.replaceAll(endpoint -> endpoint.withUser(user)));
        if (options.has(SourceOptions.DRIVER)) {
            if (endpoints.stream().noneMatch(Endpoint::isJdbc)) {
                throw LandfallException.usage(SourceOptions.DRIVER + " is for a source whose URL starts with jdbc:.");
            }
            if (options.isOn(CursorOptions.PURGE_CHANGES)) {
                throw LandfallException.usage("A source with a %s is only ever read. Leave out %s."
                        .formatted(SourceOptions.DRIVER, CursorOptions.PURGE_CHANGES));
            }
            endpoints.replaceAll(Endpoint::throughDriver);
        }
        return endpoints;
    }

    private static Optional<TablePath> queriedTable(Options options) {
        if (!options.has(SourceOptions.QUERY)) {
            return Optional.empty();
        }
        for (Option<?> other : List.of(
                SyncOptions.TABLE, SyncOptions.EXCLUDE_TABLE, SourceOptions.MERGE, CursorOptions.PURGE_CHANGES)) {
            if (options.has(other)) {
                throw LandfallException.usage("%s says what to read, so it cannot be combined with %s."
                        .formatted(SourceOptions.QUERY, other));
            }
        }
        TablePath target = options.get(SyncOptions.TARGET_TABLE)
                .or(() -> Optional.of(new TablePath("", "query")).filter(name -> targetNamesTables(options)))
                .orElseThrow(() -> LandfallException.usage("A query has no name, so %s needs %s to say where it lands."
                        .formatted(SourceOptions.QUERY, SyncOptions.TARGET_TABLE)));
        return Optional.of(new TablePath("", target.name()));
    }

    private static boolean targetNamesTables(Options options) {
        return options.has(EndpointOptions.TARGET.url())
                && Connectors.find(TargetConnector.class, EndpointOptions.TARGET.resolve(options))
                        .capabilities()
                        .has(TargetCapabilities.Feature.NAMES_TABLES);
    }
}
