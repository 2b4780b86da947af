package dev.landfall.jobs;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.JobOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.options.PluginOptions;
import dev.landfall.jobs.datax.DataxJob;
import dev.landfall.jobs.variable.Day;
import dev.landfall.jobs.variable.OptionTemplate;
import dev.landfall.jobs.variable.Variables;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one command or one launch of the task is to do: a job file, the options typed over it, and their variables. */
public final class Launch {
    /** All that a launch may be given, apart from the options of plugins. */
    public static final List<Option<?>> OPTIONS =
            Stream.concat(OptionCatalog.ALL.stream(), JobOptions.ALL.stream()).toList();

    /** Options that differ between these two days depend on the day. */
    private static final String SOME_DAY = "2000-01-01";

    private static final String ANOTHER_DAY = "2001-06-20";

    private static final Pattern DELETING = Pattern.compile("(?i)\\b(delete|truncate)\\b");

    /** What makes a job's rows, apart from its server. */
    private static final List<Option<?>> DEFINING = Stream.concat(
                    SourceOptions.SELECTING.stream(),
                    Stream.of(
                            SyncOptions.TABLE,
                            SyncOptions.NAME,
                            SyncOptions.WHERE,
                            WriteOptions.REPLACE_WHERE,
                            TransformOptions.SELECT,
                            TransformOptions.TRANSFORM,
                            TransformOptions.TARGET_COLUMNS,
                            MappingOptions.MAP_COLUMN,
                            MappingOptions.CASE))
            .toList();

    private final Options own;
    private final OptionTemplate typed;
    private final YamlJob yaml;
    private final @Nullable DataxJob datax;
    private final Map<String, String> values;
    private final @Nullable ZoneId zone;
    private final Variables variables;

    /**
     * One sync of a launch.
     *
     * @param day its day, in a backfill
     */
    public record Step(Options options, @Nullable LocalDate day) {}

    /**
     * Reads the job file, if one is named.
     *
     * @param given the values as they were typed, by the option's name
     * @param due when a scheduled launch was due, or else now
     */
    public Launch(Map<String, List<String>> given, ZonedDateTime due) {
        Map<String, List<String>> rest = new LinkedHashMap<>(given);
        OptionTemplate draft = OptionTemplate.EMPTY;
        List<Option<?>> declared = PluginOptions.addTo(OPTIONS, given);
        for (Option<?> option : declared) {
            if (given.containsKey(option.name()) && !JobOptions.ALL.contains(option)) {
                draft = draft.with(option, requireNonNull(rest.remove(option.name())));
            }
        }
        this.typed = draft;
        this.own = Options.of(declared, rest);
        Path file = own.get(JobOptions.JOB).map(Path::of).orElse(null);
        this.datax = file != null && DataxJob.isOne(file) ? DataxJob.read(file) : null;
        this.yaml = file == null || datax != null ? YamlJob.EMPTY : YamlJob.read(file);
        this.values = new LinkedHashMap<>(yaml.variables());
        values.putAll(Variables.parse(own.all(JobOptions.VARIABLE)));
        this.zone = own.get(JobOptions.ZONE).orElse(yaml.zone());
        this.variables =
                new Variables(values, Day.before(due.withZoneSameInstant(requireNonNullElse(zone, due.getZone()))));
    }

    /** Writes the job's file if that is what was asked for, and returns what to tell the user. */
    public Optional<List<String>> save() {
        return own.get(JobOptions.SAVE_JOB).map(file -> {
            if (own.has(JobOptions.BACKFILL)) {
                throw LandfallException.usage("A backfill is no part of a job. Save the job without it, and give "
                        + JobOptions.BACKFILL + " when you run it.");
            }
            if (datax == null) {
                suppose(unset -> {});
            }
            YamlJob job = new YamlJob(yaml.common().under(typed), yaml.tables(), values, zone);
            if (datax != null) {
                List<OptionTemplate> syncs = drafts(variables);
                Map<String, OptionTemplate> tables = new LinkedHashMap<>();
                syncs.forEach(sync -> tables.put("part " + (tables.size() + 1), sync));
                job = syncs.size() == 1
                        ? new YamlJob(syncs.get(0), Map.of(), values, zone)
                        : new YamlJob(OptionTemplate.EMPTY, tables, values, zone);
            }
            return new SavedJob(Path.of(file)).write(job);
        });
    }

    /** The syncs to run, in order. */
    public List<Step> steps() {
        MisspeltVariables.refuse(
                Variables.parse(own.all(JobOptions.VARIABLE)).keySet(),
                yaml.variables().keySet(),
                this::uses);
        if (!own.has(JobOptions.BACKFILL)) {
            List<Options> syncs = fill(variables);
            List<Optional<String>> series = series();
            return IntStream.range(0, syncs.size())
                    .mapToObj(i -> new Step(inSeries(syncs.get(i), series.get(i)), null))
                    .toList();
        }
        if (Variables.parse(own.all(JobOptions.VARIABLE)).containsKey(Variables.BIZDATE)) {
            throw LandfallException.usage(JobOptions.BACKFILL + " sets bizdate, so leave that variable out.");
        }
        List<Day> days = Day.range(own.get(JobOptions.BACKFILL).orElseThrow());
        List<Optional<String>> series = series();
        if (series.stream().allMatch(Optional::isEmpty)) {
            throw LandfallException.usage("Nothing in the job uses ${bizdate}, so " + JobOptions.BACKFILL
                    + " would load the same rows for each day.");
        }
        List<Options> one = fillOn(SOME_DAY);
        List<Options> other = fillOn(ANOTHER_DAY);
        List<Step> steps = new ArrayList<>();
        for (Day day : days) {
            List<Options> syncs = fill(variables.on(day));
            for (int i = 0; i < syncs.size(); i++) {
                // A table that is the same on every day is loaded with the first.
                if (series.get(i).isPresent() || day.equals(days.get(0))) {
                    Options sync = once(inSeries(syncs.get(i), series.get(i)), day, series.get(i));
                    if (appendsOnce(one.get(i), other.get(i))) {
                        sync = sync.with(JobOptions.APPENDS_ONCE, List.of("true"));
                    }
                    steps.add(new Step(sync, day.date()));
                }
            }
        }
        return steps;
    }

    /**
     * Whether loading a day again would double its rows, given the sync on two days. It would not if a statement that runs
     * first deletes rows or uses the day, and a key of the user's own asks for them again.
     */
    private static boolean appendsOnce(Options one, Options other) {
        Predicate<Option<?>> usesDay = option -> !one.typed(option).equals(other.typed(option));
        return one.is(WriteOptions.MODE, WriteOptions.Mode.APPEND)
                && !one.has(SyncOptions.ONCE)
                && !usesDay.test(WriteOptions.PRE_SQL)
                && one.all(WriteOptions.PRE_SQL).stream().noneMatch(DELETING.asPredicate())
                && (DEFINING.stream().anyMatch(usesDay) || usesDay.test(SyncOptions.TARGET_TABLE));
    }

    private boolean uses(String variable) {
        if (variable.equals(Variables.BIZDATE)) {
            return series().stream().anyMatch(Optional::isPresent);
        }
        Set<String> unset = new HashSet<>();
        try {
            fill(variables.without(variable).supposing(unset::add));
        } catch (LandfallException e) {
            // Its stand-in may be no value for the option, and any other fault is told when the job is filled in.
        }
        return unset.contains(variable);
    }

    /** What differs from DataX in this job; or, for a run, only what its author may not have meant. */
    public List<String> remarks(boolean all) {
        return datax == null
                ? List.of()
                : datax.translate(variables.supposing(unset -> {}), zone()).remarks(all);
    }

    /** The job's syncs as they would be if its variables were set. Those that are not are reported. */
    List<Options> suppose(Consumer<String> unset) {
        Variables supposed = variables.supposing(unset);
        try {
            return fill(supposed);
        } catch (LandfallException e) {
            List<Options> syncs = fill(supposed.on(compact(SOME_DAY)));
            // It runs only with a day in digits, which must therefore be given.
            unset.accept(Variables.BIZDATE);
            return syncs;
        }
    }

    /** Outside quotes, as in {@code dt = $bizdate} or a table's name, only a day without dashes can stand. */
    private List<Options> fillOn(String day) {
        try {
            return fill(variables.on(Day.parse(day)));
        } catch (LandfallException e) {
            return fill(variables.on(compact(day)));
        }
    }

    private static Day compact(String day) {
        return Day.parse(day.replace("-", ""));
    }

    private ZoneId zone() {
        return requireNonNullElse(zone, ZoneId.systemDefault());
    }

    private List<OptionTemplate> drafts(Variables with) {
        return datax == null
                ? yaml.syncs(typed)
                : datax.translate(with, zone()).syncs().stream()
                        .map(sync -> sync.under(typed))
                        .toList();
    }

    private List<Options> fill(Variables with) {
        List<Options> syncs = drafts(with).stream()
                .map(draft -> draft.fill(with))
                .map(sync -> zone == null ? sync : sync.with(JobOptions.ZONE, List.of(zone.getId())))
                .toList();
        if (own.has(JobOptions.JOB) && !syncs.stream().allMatch(sync -> sync.has(EndpointOptions.SOURCE.url()))) {
            throw LandfallException.usage(
                    "The job names no source. Add one, such as source: mysql://user@host/database.");
        }
        return syncs;
    }

    /** For each sync that depends on the day, a name that is the same on every day. */
    private List<Optional<String>> series() {
        List<Options> one = fillOn(SOME_DAY);
        List<Options> other = fillOn(ANOTHER_DAY);
        return IntStream.range(0, one.size())
                .mapToObj(i -> one.get(i).typed().equals(other.get(i).typed())
                        ? Optional.<String>empty()
                        : Optional.of(seriesOf(one.get(i))))
                .toList();
    }

    /** The ledger keeps it, so only what was given counts: an option that is added to Landfall later renames no series. */
    private static String seriesOf(Options sync) {
        String given = DEFINING.stream()
                .sorted(comparing(Option::name))
                .flatMap(option -> sync.typed(option).stream().map(value -> option.name() + "=" + value))
                .collect(joining("\0"));
        return "daily-" + Digest.of(given).substring(0, 16);
    }

    private static Options inSeries(Options sync, Optional<String> series) {
        return series.isEmpty() || sync.has(SyncOptions.SERIES) || sync.has(CursorOptions.CURSOR)
                ? sync
                : sync.with(SyncOptions.SERIES, List.of(series.get()));
    }

    private static Options once(Options sync, Day day, Optional<String> series) {
        if (series.isPresent() && sync.has(CursorOptions.CURSOR)) {
            throw LandfallException.usage(
                    JobOptions.BACKFILL + " goes by days, so it cannot go with " + CursorOptions.CURSOR + ".");
        }
        // A cursor reads nothing twice, so repeating its sync does no harm.
        return sync.has(CursorOptions.CURSOR)
                ? sync
                : sync.with(
                        SyncOptions.ONCE,
                        List.of(String.join(
                                        " ",
                                        "backfill",
                                        day.date().toString(),
                                        series.orElse("whole"),
                                        sync.get(SyncOptions.ONCE).orElse(""))
                                .strip()));
    }
}
