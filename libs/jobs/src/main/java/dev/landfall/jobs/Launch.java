package dev.landfall.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.engine.options.JobOptions;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the syncs of one command or one launch of the task, from a job file, the options given over it, and their
 * variables.
 */
public final class Launch {
    /** Every option that a launch may be given, apart from the options of plugins. */
    public static final List<Option<?>> OPTIONS =
            Stream.concat(OptionCatalog.ALL.stream(), JobOptions.ALL.stream()).toList();

    /** Options that differ between these two days depend on the day. */
    private static final String SOME_DAY = "2000-01-01";

    private static final String ANOTHER_DAY = "2001-06-20";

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
        this.zone = own.get(SourceOptions.ZONE).orElse(yaml.zone());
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
            List<DailySync> daily = daily();
            return IntStream.range(0, syncs.size())
                    .mapToObj(i -> new Step(daily.get(i).forRun(syncs.get(i)), null))
                    .toList();
        }
        if (Variables.parse(own.all(JobOptions.VARIABLE)).containsKey(Variables.BIZDATE)) {
            throw LandfallException.usage(JobOptions.BACKFILL + " sets bizdate, so leave that variable out.");
        }
        List<Day> days = Day.range(own.get(JobOptions.BACKFILL).orElseThrow());
        List<DailySync> daily = daily();
        if (daily.stream().noneMatch(DailySync::dependsOnDay)) {
            throw LandfallException.usage("Nothing in the job uses ${bizdate}, so " + JobOptions.BACKFILL
                    + " would load the same rows for each day.");
        }
        List<Step> steps = new ArrayList<>();
        for (Day day : days) {
            List<Options> syncs = fill(variables.on(day));
            for (int i = 0; i < syncs.size(); i++) {
                // A table that does not depend on the day is loaded once, with the first day.
                if (daily.get(i).dependsOnDay() || day.equals(days.get(0))) {
                    steps.add(new Step(daily.get(i).forBackfill(syncs.get(i), day), day.date()));
                }
            }
        }
        return steps;
    }

    private boolean uses(String variable) {
        if (variable.equals(Variables.BIZDATE)) {
            return daily().stream().anyMatch(DailySync::dependsOnDay);
        }
        Set<String> unset = new HashSet<>();
        try {
            fill(variables.without(variable).supposing(unset::add));
        } catch (LandfallException e) {
            // The variable's placeholder may not be valid for the option. Any other mistake is reported when the job
            // is filled in.
        }
        return unset.contains(variable);
    }

    /**
     * Returns how this job differs from DataX.
     *
     * @param all false to return only the differences that the job's author may not expect
     */
    public List<String> remarks(boolean all) {
        return datax == null
                ? List.of()
                : datax.translate(variables.supposing(unset -> {}), zone()).remarks(all);
    }

    /**
     * Returns the job's syncs with a placeholder for each variable that is not set, and passes those variables' names
     * to the consumer.
     */
    List<Options> suppose(Consumer<String> unset) {
        Variables supposed = variables.supposing(unset);
        try {
            return fill(supposed);
        } catch (LandfallException e) {
            List<Options> syncs = fill(supposed.on(compact(SOME_DAY)));
            // The job is valid only with a day without dashes, so the user must give the day.
            unset.accept(Variables.BIZDATE);
            return syncs;
        }
    }

    /**
     * Returns the syncs on a day. Outside quotes, as in {@code dt = $bizdate} or in a table's name, only a day without
     * dashes is valid.
     */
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
                .map(sync -> zone == null ? sync : sync.with(SourceOptions.ZONE, List.of(zone.getId())))
                .toList();
        if (own.has(JobOptions.JOB) && !syncs.stream().allMatch(sync -> sync.has(EndpointOptions.SOURCE.url()))) {
            throw LandfallException.usage(
                    "The job names no source. Add one, such as source: mysql://user@host/database.");
        }
        return syncs;
    }

    private List<DailySync> daily() {
        List<Options> one = fillOn(SOME_DAY);
        List<Options> other = fillOn(ANOTHER_DAY);
        return IntStream.range(0, one.size())
                .mapToObj(i -> new DailySync(one.get(i), other.get(i)))
                .toList();
    }
}
