package dev.landfall.connector.option;

import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.target.OnDuplicate;
import java.util.List;

/** The options that say what a sync does to the rows and the model that a table has. */
public final class WriteOptions {
    public enum Mode {
        REPLACE,
        APPEND,
        UPSERT
    }

    /** What happens when a table does not fit its source. */
    public enum OnSchemaChange {
        EVOLVE,
        KEEP,
        APPROVE,
        FAIL
    }

    public static final Option<Mode> MODE = Option.one(
                    "mode",
                    "MODE",
                    Parsers.choice(Mode.class),
                    "replace, append or upsert. A table that Landfall did not create is loaded only when this is given."
                            + " Default: replace, or upsert with --cursor.")
            .in(OptionGroup.WRITING)
            .basic();
    public static final Option<String> REPLACE_WHERE = Option.text(
                    "replace-where",
                    "SQL",
                    "Replace just the rows that meet this condition, in the target's SQL. It is the --where too, unless that is given.")
            .in(OptionGroup.WRITING);
    public static final Option<OnSchemaChange> ON_SCHEMA_CHANGE = Option.one(
                    "on-schema-change",
                    "RULE",
                    Parsers.choice(OnSchemaChange.class),
                    "evolve (add and widen columns), keep (reject what does not fit), approve (hold the table for 'landfall"
                            + " changes') or fail. Default: evolve, or keep for a table that Landfall did not create.")
            .in(OptionGroup.WRITING)
            .basic();
    public static final Option<String> PRE_SQL = Option.many(
                    "pre-sql",
                    "SQL",
                    Parsers::text,
                    "Run this in the target just before a table's rows change, in the same transaction; @table stands for the"
                            + " table. Repeatable.")
            .in(OptionGroup.WRITING);
    public static final Option<String> POST_SQL = Option.many(
                    "post-sql",
                    "SQL",
                    Parsers::text,
                    "Like --pre-sql, just after the rows have changed. Without @table, in a run of several tables, it runs once at the end.")
            .in(OptionGroup.WRITING);
    public static final Option<RowLimit> MAX_SHRINK = Option.one(
                    "max-shrink",
                    "LIMIT",
                    RowLimit::parse,
                    "Refuse a replace that leaves a table smaller by more than this many rows (1000) or per cent (10%). Default: no limit.")
            .in(OptionGroup.WRITING);

    public static final Option<Boolean> ALLOW_EMPTY = Option.flag(
                    "allow-empty",
                    "Let a source with no rows empty its table. Without it, a database empties no table of 1,000 rows or more, and a file or a reply none at all.")
            .in(OptionGroup.WRITING);
    public static final Option<Boolean> NO_CREATE = Option.flag(
                    "no-create", "Fail if a target table does not exist, rather than create it.")
            .in(OptionGroup.WRITING);

    public static final Option<Boolean> NO_OWNER = Option.flag(
                    "no-owner", "Share the table with other jobs that have this flag, whatever they do to it.")
            .in(OptionGroup.WRITING);

    public static final Option<OnDuplicate> ON_DUPLICATE = Option.one(
                    "on-duplicate",
                    "RULE",
                    Parsers.choice(OnDuplicate.class),
                    "In a MySQL target, for an added row that has another's value in any unique key: reject it, skip it, update the other, or replace the other.")
            .withDefault("reject")
            .in(OptionGroup.WRITING);

    public static final Option<Boolean> EMPTY_NUMBER_IS_NULL = Option.flag(
                    "empty-number-is-null", "Empty text that goes into a number column is NULL, and no reject.")
            .in(OptionGroup.WRITING);

    public static final List<Option<?>> ALL = List.of(
            MODE,
            NO_CREATE,
            NO_OWNER,
            REPLACE_WHERE,
            ON_DUPLICATE,
            EMPTY_NUMBER_IS_NULL,
            ON_SCHEMA_CHANGE,
            PRE_SQL,
            POST_SQL,
            MAX_SHRINK,
            ALLOW_EMPTY);

    private WriteOptions() {}

    public static OnDuplicate onDuplicate(Options options) {
        return options.value(ON_DUPLICATE);
    }
}
