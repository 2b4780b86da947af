package dev.landfall.jobs;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.jobs.variable.Day;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Shows how one sync of a job depends on {@code ${bizdate}}, by comparing its options on two different days. It adds the
 * options by which the ledger recognises a day that has been loaded already.
 */
record DailySync(Options oneDay, Options anotherDay) {
    private static final Pattern DELETING = Pattern.compile("(?i)\\b(delete|truncate)\\b");

    /** The options that decide which rows a sync loads, apart from its server. */
    private static final List<Option<?>> DEFINING = Stream.concat(
                    SourceOptions.SELECTING.stream(),
                    Stream.of(
                            SyncOptions.TABLE,
                            SyncOptions.NAME,
                            SyncOptions.WHERE,
                            LoadOptions.REPLACE_WHERE,
                            TransformOptions.SELECT,
                            TransformOptions.TRANSFORM,
                            LoadOptions.TARGET_COLUMNS,
                            MappingOptions.MAP_COLUMN,
                            MappingOptions.CASE))
            .toList();

    boolean dependsOnDay() {
        return !oneDay.typed().equals(anotherDay.typed());
    }

    /** Returns the options for an ordinary run, given the sync on the day of that run. */
    Options forRun(Options sync) {
        return !dependsOnDay() || sync.has(RunOptions.SERIES) || sync.has(CursorOptions.CURSOR)
                ? sync
                : sync.with(RunOptions.SERIES, List.of(series()));
    }

    /** Returns the options for one day of a backfill, given the sync on that day. A backfill that is run again skips the days that it has loaded. */
    Options forBackfill(Options sync, Day day) {
        Options options = forRun(sync);
        if (sync.has(CursorOptions.CURSOR)) {
            if (dependsOnDay()) {
                throw LandfallException.usage(
                        JobOptions.BACKFILL + " goes by days, so it cannot go with " + CursorOptions.CURSOR + ".");
            }
            // A cursor reads nothing twice, so this sync needs no once key.
        } else {
            String key = String.join(
                    " ",
                    "backfill",
                    day.date().toString(),
                    dependsOnDay() ? series() : "whole",
                    sync.get(SyncOptions.ONCE).orElse(""));
            options = options.with(SyncOptions.ONCE, List.of(key.strip()));
        }
        return wouldDoubleRows() ? options.with(JobOptions.APPENDS_ONCE, List.of("true")) : options;
    }

    /**
     * Whether loading a day again would double its rows by mistake. It would not if a statement that runs first deletes
     * rows or uses the day. With a once key of their own, users ask for the rows again on purpose.
     */
    private boolean wouldDoubleRows() {
        return oneDay.is(WriteOptions.MODE, WriteOptions.Mode.APPEND)
                && !oneDay.has(SyncOptions.ONCE)
                && !usesDay(LoadOptions.PRE_SQL)
                && oneDay.all(LoadOptions.PRE_SQL).stream().noneMatch(DELETING.asPredicate())
                && (DEFINING.stream().anyMatch(this::usesDay) || usesDay(SyncOptions.TARGET_TABLE));
    }

    private boolean usesDay(Option<?> option) {
        return !oneDay.typed(option).equals(anotherDay.typed(option));
    }

    /**
     * A name for the sync that is the same on every day. The ledger stores it, so it is made only of the options that were
     * given. An option that is added to Landfall later then changes no name.
     */
    private String series() {
        String given = DEFINING.stream()
                .sorted(comparing(Option::name))
                .flatMap(option -> oneDay.typed(option).stream().map(value -> option.name() + "=" + value))
                .collect(joining("\0"));
        return "daily-" + Digest.of(given).substring(0, 16);
    }
}
