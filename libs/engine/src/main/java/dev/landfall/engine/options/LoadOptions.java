package dev.landfall.engine.options;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.target.OnDuplicate;
import java.util.List;

/** The options that the engine turns into the plan of a table's load. A target gets that plan, and reads none of them. */
public final class LoadOptions {
    public static final Option<Boolean> NO_CREATE = Option.flag(
                    "no-create", "Fail if a target table does not exist, rather than create it.")
            .in(OptionGroup.WRITING);

    public static final Option<String> REPLACE_WHERE = Option.text(
                    "replace-where",
                    "SQL",
                    "Replace just the rows that meet this condition, in the target's SQL. It is the --where too, unless that is given.")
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

    /**
     * The target's columns, which take the rows' columns by place rather than by name. More columns in the rows than
     * here is refused before any write; where there are fewer, the rest of these get NULL. Names are as the table has
     * them, in any letter case and with no quotes. A lone {@code *} is all of an existing table's columns, in its order.
     */
    public static final Option<String> TARGET_COLUMNS = Option.list(
                    "target-columns",
                    "NAME",
                    "Fill these columns by position, rather than by name; * is all of the table's. Those left over get NULL.")
            .in(OptionGroup.TRANSFORMS);

    public static final List<Option<?>> ALL = List.of(
            NO_CREATE,
            REPLACE_WHERE,
            ON_DUPLICATE,
            EMPTY_NUMBER_IS_NULL,
            PRE_SQL,
            POST_SQL,
            MAX_SHRINK,
            TARGET_COLUMNS);

    private LoadOptions() {}

    public static OnDuplicate onDuplicate(Options options) {
        return options.value(ON_DUPLICATE);
    }
}
