package dev.landfall.engine.options;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import java.util.List;

/** The options of a sync that need, or rule out, one another. */
public final class OptionRules {
    private OptionRules() {}

    /** The options with what they imply, once they make sense together. */
    public static Options settle(Options options) {
        for (Option<?> option : List.of(
                CursorOptions.START_FROM,
                CursorOptions.LOOK_BACK,
                CursorOptions.OPERATION_COLUMN,
                CursorOptions.FOLLOW)) {
            options.checkNeeds(option, CursorOptions.CURSOR);
        }
        options.checkNeeds(SourceOptions.UNION, SourceOptions.QUERY);
        excludes(options, SyncOptions.ONCE, CursorOptions.CURSOR);
        excludes(options, WriteOptions.NO_OWNER, CursorOptions.CURSOR);
        excludes(options, MappingOptions.LOCAL_ZONE, CursorOptions.CURSOR);
        excludes(options, LoadOptions.ON_DUPLICATE, CursorOptions.CURSOR);
        options.checkNeeds(CursorOptions.OPERATION_COLUMN, SyncOptions.KEY);
        options.checkNeeds(CursorOptions.PURGE_CHANGES, CursorOptions.OPERATION_COLUMN);
        checkFollowing(options);
        excludes(options, LoadOptions.REPLACE_WHERE, CursorOptions.CURSOR);
        excludes(options, CursorOptions.PURGE_CHANGES, CursorOptions.START_FROM);
        onlyIn(options, LoadOptions.REPLACE_WHERE, WriteOptions.Mode.REPLACE);
        onlyIn(options, CursorOptions.OPERATION_COLUMN, WriteOptions.Mode.UPSERT);
        if (options.is(WriteOptions.MODE, WriteOptions.Mode.REPLACE)) {
            for (Option<?> partial : List.of(CursorOptions.START_FROM, CursorOptions.FOLLOW)) {
                if (options.has(partial)) {
                    throw LandfallException.usage(partial + " cannot go with --mode replace, which reads every row.");
                }
            }
        }
        MappingOptions.formats(options);
        return options.has(SyncOptions.WHERE)
                ? options
                : options.with(SyncOptions.WHERE, options.typed(LoadOptions.REPLACE_WHERE));
    }

    public static void checkFollowing(Options options) {
        options.checkNeeds(CursorOptions.INTERVAL, CursorOptions.FOLLOW);
        options.checkNeeds(RunOptions.METRICS_PORT, CursorOptions.FOLLOW);
    }

    private static void excludes(Options options, Option<?> one, Option<?> other) {
        if (options.has(one) && options.has(other)) {
            throw LandfallException.usage(one + " cannot go with " + other + ".");
        }
    }

    private static void onlyIn(Options options, Option<?> option, WriteOptions.Mode mode) {
        if (options.has(option) && options.get(WriteOptions.MODE).orElse(mode) != mode) {
            throw LandfallException.usage(option + " goes only with --mode " + Parsers.word(mode) + ".");
        }
    }
}
