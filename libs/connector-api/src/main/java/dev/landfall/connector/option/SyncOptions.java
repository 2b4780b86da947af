package dev.landfall.connector.option;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.util.Retry;
import java.util.List;
import java.util.stream.Stream;

/** The options of a sync. */
public final class SyncOptions {
    public static final Option<String> TABLE = Option.list(
                    "table",
                    "NAME",
                    "Tables to read; repeatable or comma-separated, with * and ? as wildcards. A view or a partition is read"
                            + " only when named in full. Default: all tables.")
            .in(OptionGroup.TABLES)
            .basic();
    public static final Option<String> EXCLUDE_TABLE = Option.list(
                    "exclude-table", "NAME", "Tables to leave out, written like --table.")
            .in(OptionGroup.TABLES)
            .basic();
    public static final Option<String> WHERE = Option.text(
                    "where", "SQL", "Read only the rows that meet this condition, in the source's SQL.")
            .in(OptionGroup.TABLES)
            .basic();
    public static final Option<Boolean> ALLOW_ROW_SECURITY = Option.flag(
                    "allow-row-security",
                    "Work with the rows that PostgreSQL's row security shows the login, in the source and the target. Default: stop if a policy may hide rows.")
            .in(OptionGroup.TABLES);
    public static final Option<String> NAME = Option.text(
                    "name", "NAME", "The source's prefix in the ODS. Default: the database's name.")
            .in(OptionGroup.TABLES);
    public static final Option<TablePath> TARGET_TABLE = Option.one(
                    "target-table",
                    "SCHEMA.TABLE",
                    Parsers::tablePath,
                    "Where a single table lands; or several, with {name}, {schema} and {table} in it. Default: ods.{name}_{table}.")
            .in(OptionGroup.TABLES)
            .basic();
    public static final Option<String> KEY = Option.list(
                    "key", "COLUMN", "The columns that identify a row. Default: the primary key.")
            .in(OptionGroup.TABLES)
            .basic();

    public static final Option<Boolean> TAKE_OVER = Option.flag(
                    "take-over", "Make this job the owner of tables that another job has loaded.")
            .in(OptionGroup.TABLES);
    public static final Option<String> ONCE = Option.text(
                    "once",
                    "KEY",
                    "Skip a table that this job has loaded under this key before. A new key makes a backfill load its days again.")
            .in(OptionGroup.TABLES);
    public static final Option<Integer> CHANNELS = Option.one(
                    "channels",
                    "N",
                    Parsers.between(1, 64),
                    "Splits copied at once. Default: one a core, from 2 to 8; and up to 8 for many small tables.")
            .in(OptionGroup.SPEED)
            .basic();
    public static final Option<Integer> SPLITS = Option.one(
                    "splits", "N", Parsers.between(1, 100_000), "Splits to make of each table. Default: by its size.")
            .in(OptionGroup.SPEED);
    public static final Option<String> SPLIT_KEY = Option.text(
                    "split-key", "COLUMN", "The column whose ranges make the splits. Default: the key.")
            .in(OptionGroup.SPEED);
    public static final Option<Integer> RETRIES = Option.one(
                    "retries",
                    "N",
                    Parsers.between(0, 10_000),
                    "Times to try again after a lost connection, waiting 1 s, 2 s, 4 s and so on up to 30 s.")
            .withDefault("6")
            .in(OptionGroup.SPEED);
    public static final Option<Boolean> DRY_RUN = Option.flag(
                    "dry-run", "Show the tables, their DDL, their splits and a few rows, and change nothing.")
            .in(OptionGroup.TABLES)
            .basic();
    public static final Option<Boolean> JSON = Option.flag("json", "Print the result as JSON.")
            .in(OptionGroup.TABLES)
            .basic();

    public static final List<Option<?>> ALL = List.of(
            TABLE,
            EXCLUDE_TABLE,
            WHERE,
            ALLOW_ROW_SECURITY,
            NAME,
            TARGET_TABLE,
            KEY,
            TAKE_OVER,
            ONCE,
            DRY_RUN,
            JSON,
            CHANNELS,
            SPLITS,
            SPLIT_KEY,
            RETRIES);

    private static final int MOST_CHANNELS = 8;

    private SyncOptions() {}

    /** How a run that must end outlasts an outage. */
    public static Retry retry(Options options) {
        return Retry.OUTAGE.maxAttempts(options.value(RETRIES) + 1);
    }

    public static int channels(Options options) {
        return options.get(CHANNELS)
                .orElse(Math.max(2, Math.min(MOST_CHANNELS, Runtime.getRuntime().availableProcessors())));
    }

    /** How many small tables may be read at once. Shards would multiply the sessions, and a given number of splits may hide a large table. */
    public static int mostChannels(Options options) {
        return Stream.of(CHANNELS, SPLITS, SourceOptions.SHARD).anyMatch(options::has)
                ? channels(options)
                : MOST_CHANNELS;
    }
}
