package dev.landfall.engine.options;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetConnector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the options that a job would ignore. A job may have the options that its source or its target declares, and
 * those of the engine that the capabilities of both allow. A connector can also declare an option of the engine's that its
 * capabilities alone would not allow.
 */
public final class ApplicableOptions {
    /** Some of the engine's options, and what they need of a connector. */
    private record Need(Predicate<Connector> isMet, List<Option<?>> options) {
        Need(Predicate<Connector> isMet, Option<?>... options) {
            this(isMet, List.of(options));
        }
    }

    private static final Predicate<Connector> ENDS = SourceConnector.class::isInstance;

    /** The source's tables and columns are known before a row is read. */
    private static final Predicate<Connector> HAS_CATALOG =
            ENDS.and(can(Feature.OWN_POSITION).negate());

    private static final List<Need> OF_SOURCES = List.of(
            new Need(
                    ENDS,
                    LoadOptions.PRE_SQL,
                    LoadOptions.POST_SQL,
                    LoadOptions.MAX_SHRINK,
                    LoadOptions.NO_CREATE,
                    RunOptions.SERIES,
                    SyncOptions.ONCE,
                    RunOptions.RESUME_WITHIN,
                    SyncOptions.RETRIES,
                    RunOptions.TIMEOUT,
                    SyncOptions.DRY_RUN),
            new Need(
                    HAS_CATALOG,
                    SyncOptions.TABLE,
                    SyncOptions.EXCLUDE_TABLE,
                    WriteOptions.NO_OWNER,
                    LoadOptions.ON_DUPLICATE,
                    LoadOptions.EMPTY_NUMBER_IS_NULL,
                    MappingOptions.LOOSE_TEXT,
                    MappingOptions.LOCAL_ZONE),
            new Need(HAS_CATALOG.or(can(Feature.CHANGE_CAPTURE)), WriteOptions.ALLOW_EMPTY),
            new Need(can(Feature.CURSOR), CursorOptions.CURSOR, CursorOptions.START_FROM, CursorOptions.LOOK_BACK),
            new Need(can(Feature.CURSOR).or(can(Feature.OWN_POSITION)), CursorOptions.INTERVAL),
            new Need(
                    can(Feature.SQL),
                    SyncOptions.WHERE,
                    SyncOptions.SPLITS,
                    SyncOptions.SPLIT_KEY,
                    LoadOptions.REPLACE_WHERE,
                    CursorOptions.OPERATION_COLUMN,
                    CursorOptions.PURGE_CHANGES),
            new Need(can(Feature.SQL), SourceOptions.ALL),
            new Need(can(Feature.SQL).or(can(Feature.REMOTE_WORKERS)), FlinkOptions.ALL),
            new Need(can(Feature.CHANGE_CAPTURE), CaptureOptions.ALL));

    private static final List<Need> OF_TARGETS = List.of(
            new Need(target(can -> can.has(TargetCapabilities.Feature.SQL)), LoadOptions.PRE_SQL, LoadOptions.POST_SQL),
            new Need(
                    target(can -> can.has(TargetCapabilities.Feature.SQL)
                            || can.has(TargetCapabilities.Feature.ON_DUPLICATE)),
                    LoadOptions.ON_DUPLICATE),
            new Need(
                    target(can -> can.writeModes().contains(TargetCapabilities.WriteMode.REPLACE_SLICE)),
                    LoadOptions.REPLACE_WHERE));

    private ApplicableOptions() {}

    private static Predicate<Connector> can(Feature feature) {
        return connector -> connector instanceof SourceConnector source
                ? source.capabilities().has(feature)
                : connector instanceof ChangeSourceConnector changes
                        && changes.capabilities().has(feature);
    }

    private static Predicate<Connector> target(Predicate<TargetCapabilities> test) {
        return connector -> connector instanceof TargetConnector target && test.test(target.capabilities());
    }

    /** Whether a connector declares an option of this name or, for one of the engine's, has what it needs. */
    public static boolean takes(Connector connector, Option<?> option) {
        List<Need> needs = connector instanceof TargetConnector ? OF_TARGETS : OF_SOURCES;
        return declaration(connector.options(), option).isPresent()
                || declaration(OptionCatalog.ENGINE, option)
                        .filter(own -> needs.stream()
                                .allMatch(need -> !need.options().contains(own)
                                        || need.isMet().test(connector)))
                        .isPresent();
    }

    /** Checks the options of a job that reads with this connector. */
    public static void check(Options options, Connector source) {
        String name = nameOf(EndpointOptions.SOURCE.resolve(options).scheme())
                + (can(Feature.CHANGE_CAPTURE).test(source) ? " with " + CursorOptions.FOLLOW : "");
        check(options, source.options(), option -> takes(source, option), name);
    }

    /** Checks the options of an app that only writes, and takes these options of its own. */
    public static void checkSink(Options options, List<Option<?>> own) {
        check(options, own, option -> declaration(own, option).isPresent(), "this app");
    }

    private static void check(
            Options options, List<Option<?>> ofSource, Predicate<Option<?>> sourceTakes, String sourceName) {
        Optional<String> scheme = options.get(EndpointOptions.TARGET.url())
                .filter(url -> !Connections.local().isEmbedded(url))
                .map(url ->
                        Connections.local().resolve(Endpoint.Role.TARGET, url).scheme());
        // The embedded warehouse has every capability and no option. A target that is unknown is refused elsewhere.
        Optional<TargetConnector> target = scheme.flatMap(name -> Connectors.serving(TargetConnector.class, name));
        List<Option<?>> ofTarget = target.map(Connector::options).orElse(List.of());
        String targetName = scheme.map(name -> nameOf(name) + " as a target").orElse("the embedded warehouse");

        for (Option<?> option : given(options, Stream.of(OptionCatalog.ENGINE, ofSource, ofTarget))) {
            boolean targetTakes =
                    target.map(connector -> takes(connector, option)).orElse(true);
            if (OptionCatalog.ENGINE.contains(option)
                    ? !sourceTakes.test(option) || !targetTakes
                    : !sourceTakes.test(option) && declaration(ofTarget, option).isEmpty()) {
                throw refusal(option, sourceTakes.test(option) ? null : sourceName, targetName);
            }
            for (List<Option<?>> own : List.of(ofSource, ofTarget)) {
                declaration(own, option).ifPresent(other -> checkAlike(options, option, other));
            }
        }
    }

    /** The options that were given, each by its first declaration. Those that no one declares are Landfall's own marks. */
    private static List<Option<?>> given(Options options, Stream<List<Option<?>>> first) {
        List<String> names = options.typed().entrySet().stream()
                .filter(option -> !option.getValue().isEmpty() && !isInternal(option.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        List<Option<?>> known = OptionCatalog.firstOfEachName(Stream.concat(first, Stream.of(OptionCatalog.ALL)));
        return PluginOptions.addTo(known, List.of(), names).stream()
                .filter(option -> names.contains(option.name()))
                .filter(option ->
                        !option.isFlag() || !options.typed(option).get(0).equalsIgnoreCase("false"))
                .toList();
    }

    private static boolean isInternal(String name) {
        return Stream.of(
                        EndpointOptions.ENDS.stream().<Option<?>>map(EndpointOptions::password),
                        Stream.<Option<?>>of(
                                SourceOptions.FALLBACK,
                                SourceOptions.ZONE,
                                JobOptions.ENDS_WITH_JOB,
                                JobOptions.APPENDS_ONCE))
                .flatMap(some -> some)
                .anyMatch(option -> option.name().equals(name));
    }

    /** Each declaration in a job gets the same values, so they must agree on their form, and each must accept them. */
    private static void checkAlike(Options options, Option<?> first, Option<?> other) {
        if (first.isFlag() != other.isFlag() || first.arity() != other.arity()) {
            throw LandfallException.usage(
                    "%s is declared twice for this job, with different forms of value. One of its connectors must rename the option."
                            .formatted(first));
        }
        options.all(other);
    }

    /** Names the end that does not take the option, and the connectors that would. */
    private static LandfallException refusal(Option<?> option, @Nullable String source, String target) {
        List<Connector> takers = PluginOptions.allConnectors().stream()
                .filter(connector -> takes(connector, option))
                .toList();
        boolean ofTargets =
                source == null || (!takers.isEmpty() && takers.stream().allMatch(TargetConnector.class::isInstance));
        List<String> schemes = takers.stream()
                .filter(connector -> (connector instanceof TargetConnector) == ofTargets)
                .flatMap(connector -> connector.schemes().stream())
                .distinct()
                .toList();
        boolean onlyCapture = takers.stream()
                .filter(connector -> !(connector instanceof TargetConnector))
                .allMatch(can(Feature.CHANGE_CAPTURE));
        String hint = schemes.isEmpty()
                ? ""
                : " It is for these %s: %s."
                        .formatted(
                                ofTargets
                                        ? "targets"
                                        : onlyCapture ? "sources, with --follow and no --cursor" : "sources",
                                String.join(", ", schemes));
        return LandfallException.usage(option + " does not apply to " + (ofTargets ? target : source) + "." + hint);
    }

    private static Optional<Option<?>> declaration(List<Option<?>> declared, Option<?> option) {
        return declared.stream()
                .filter(candidate -> candidate.name().equals(option.name()))
                .findFirst();
    }

    private static String nameOf(String scheme) {
        return scheme.equals(Endpoint.FILE) ? "files" : scheme + "://";
    }
}
