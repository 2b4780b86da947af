package dev.landfall.jobs;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.AlertOptions;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.options.PluginOptions;
import dev.landfall.formats.yaml.Yaml;
import dev.landfall.jobs.variable.OptionTemplate;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job as Landfall's own files have it.
 *
 * @param common the options of all tables
 * @param tables the tables that are listed by themselves, each with its own options
 * @param variables the values that hold unless {@code -p} gives others
 */
record YamlJob(
        OptionTemplate common,
        Map<String, OptionTemplate> tables,
        Map<String, String> variables,
        @Nullable ZoneId zone) {
    static final YamlJob EMPTY = new YamlJob(OptionTemplate.EMPTY, Map.of(), Map.of(), null);
    static final String TABLES = "tables";
    static final String VARIABLES = "variables";

    /** A job has one summary and one webhook, so these cannot differ by table. */
    static final List<Option<?>> OF_THE_JOB =
            List.of(SyncOptions.JSON, SyncOptions.DRY_RUN, AlertOptions.WEBHOOK, AlertOptions.WEBHOOK_ENV);

    private static final List<Option<?>> OF_A_TABLE = OptionCatalog.ALL.stream()
            .filter(option -> !OF_THE_JOB.contains(option))
            .toList();

    static YamlJob read(Path file) {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        Yaml job = Yaml.read(file, "job");
        OptionTemplate common = draft(
                job, withPlugins(OptionCatalog.ALL, job, job), folder, TABLES, VARIABLES, SourceOptions.ZONE.name());
        Map<String, OptionTemplate> tables = new LinkedHashMap<>();
        job.get(TABLES).ifPresent(listed -> {
            for (Yaml item : listed.items()) {
                (item.isMap() ? item.entries() : Map.of(item.text(), item)).forEach((name, own) -> {
                    boolean bare = !item.isMap() || (!own.isMap() && own.text().isEmpty());
                    if (name.isBlank()
                            || tables.put(
                                            name,
                                            bare
                                                    ? OptionTemplate.EMPTY
                                                    : draft(own, withPlugins(OF_A_TABLE, job, own), folder))
                                    != null) {
                        throw own.wrong("each table is named once, with its settings under it");
                    }
                });
            }
            if (tables.isEmpty()) {
                throw listed.wrong("it lists no table");
            }
        });
        Map<String, String> variables = new LinkedHashMap<>();
        job.get(VARIABLES)
                .ifPresent(given -> given.entries().forEach((name, value) -> variables.put(name, value.text())));
        ZoneId zone = job.get(SourceOptions.ZONE.name())
                .map(name -> name.as(text -> {
                    try {
                        return SourceOptions.ZONE.parser().apply(text);
                    } catch (IllegalArgumentException e) {
                        throw new IllegalArgumentException("zone takes " + e.getMessage(), e);
                    }
                }))
                .orElse(null);
        return new YamlJob(common, tables, variables, zone);
    }

    /** The options that these settings may have, with those of the plugins that they or the whole job's settings name. */
    private static List<Option<?>> withPlugins(List<Option<?>> builtIn, Yaml job, Yaml settings) {
        List<String> urls = Stream.of(job, settings)
                .flatMap(map -> EndpointOptions.ENDS.stream()
                        .flatMap(end -> map.text(end.url().name()).stream()))
                .toList();
        List<String> keys = settings.entries().keySet().stream()
                .filter(key ->
                        !List.of(TABLES, VARIABLES, SourceOptions.ZONE.name()).contains(key))
                .toList();
        return PluginOptions.addTo(builtIn, urls, keys);
    }

    private static OptionTemplate draft(Yaml settings, List<Option<?>> declared, Path folder, String... otherKeys) {
        settings.withKeys(Stream.concat(declared.stream().map(Option::name), Stream.of(otherKeys))
                .toArray(String[]::new));
        Map<String, Yaml> entries = settings.entries();
        OptionTemplate draft = OptionTemplate.EMPTY;
        for (Option<?> option : declared) {
            Yaml given = entries.get(option.name());
            if (given != null) {
                List<Yaml> items = option.arity() == Option.Arity.ONE ? List.of(given) : given.items();
                if (items.isEmpty()) {
                    throw given.wrong(option.name() + " lists nothing. Leave it out");
                }
                draft = draft.withValues(
                        option,
                        items.stream()
                                .map(item -> new OptionTemplate.Value(item.text(), folder, item::wrong))
                                .toList());
            }
        }
        return draft;
    }

    /** One sync for the tables that have no settings of their own, and one for each that has. A typed {@code --table} picks among them. */
    List<OptionTemplate> syncs(OptionTemplate typed) {
        if (tables.isEmpty()) {
            return List.of(common.under(typed));
        }
        List<String> picked = names(typed);
        OptionTemplate over = typed.with(SyncOptions.TABLE);
        List<String> plain = new ArrayList<>();
        List<String> apart = new ArrayList<>();
        List<OptionTemplate> syncs = new ArrayList<>();
        tables.forEach((name, own) -> {
            boolean labelled = own.has(SourceOptions.QUERY) || own.has(SyncOptions.TABLE);
            if (common.has(SyncOptions.TABLE) && !own.options().isEmpty() && !own.has(SourceOptions.QUERY)) {
                apart.addAll(labelled ? names(own) : List.of(name));
            }
            if (picked.isEmpty()
                    || picked.stream().anyMatch(pick -> Glob.of(pick).matches(name))) {
                if (own.options().isEmpty()) {
                    plain.add(name);
                } else {
                    syncs.add(common.with(SyncOptions.TABLE, labelled ? List.of() : List.of(name))
                            .with(
                                    SyncOptions.EXCLUDE_TABLE,
                                    own.has(SourceOptions.QUERY) ? List.of() : common.texts(SyncOptions.EXCLUDE_TABLE))
                            .under(own)
                            .under(over));
                }
            }
        });
        for (String pick : picked) {
            if (tables.keySet().stream().noneMatch(Glob.of(pick)::matches)) {
                if (names(common).stream().noneMatch(name -> Glob.of(name).matches(pick))) {
                    throw LandfallException.usage("The job has no table %s.%s"
                            .formatted(pick, Spelling.suggestion(pick, List.copyOf(tables.keySet()))));
                }
                plain.add(pick);
            }
        }
        if (picked.isEmpty()) {
            plain.addAll(names(common));
        }
        if (!plain.isEmpty()) {
            syncs.add(
                    0,
                    common.with(SyncOptions.TABLE, plain)
                            .under(OptionTemplate.EMPTY.with(SyncOptions.EXCLUDE_TABLE, apart))
                            .under(over));
        }
        for (Option<?> statements : List.of(LoadOptions.PRE_SQL, LoadOptions.POST_SQL)) {
            for (OptionTemplate.Value statement : common.under(over).values(statements)) {
                if (syncs.size() > 1 && !WritePlan.namesTable(statement.text())) {
                    throw statement
                            .wrong()
                            .apply(statements + " would run with each of the job's syncs. Name " + WritePlan.TABLE
                                    + " in it, or put it under one table.");
                }
            }
        }
        return syncs;
    }

    private static List<String> names(OptionTemplate draft) {
        return draft.texts(SyncOptions.TABLE).stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(String::strip)
                .toList();
    }
}
