package dev.landfall.connector.option;

import java.util.List;

/** The options that change rows on their way. They apply in this order: select, transforms, target columns. */
public final class TransformOptions {
    /**
     * One column of the rows, in order. Any entry may end in {@code AS name}; one with no name of its own is called
     * {@code column_N}, by its place. A column may be listed twice.
     *
     * <p>For a database an entry is an item of a SELECT list in the source's SQL: a column, quoted or not, a constant
     * such as {@code 1}, {@code 'x'} or {@code null}, or an expression. {@code --where} and {@code --split-key} still
     * see all of the table's columns. For any other source it is a column's name, its place ({@code #1} is the first),
     * or such a constant. A lone {@code *} is every column but a table's invisible ones.
     */
    public static final Option<String> SELECT = Option.many(
                    "select",
                    "COLUMN",
                    Parsers::text,
                    "Read just these columns, in this order: a name, a constant, or an expression in the source's SQL, each with an optional AS name. Repeatable.")
            .in(OptionGroup.TRANSFORMS);

    /**
     * A step, written {@code [TABLE:] name(argument, ...)}. Steps run in the order given.
     *
     * <p>A COLUMN is a name, {@code table.name}, either with wildcards, a {@code "name in double quotes"}, or a place:
     * {@code #1} is the first. Other arguments are bare words and numbers, or {@code 'text'} with any quote in it
     * doubled and no other escape.
     *
     * <ul>
     *   <li>{@code filter(EXPRESSION)} keeps the rows for which it is true
     *   <li>{@code compute(NAME, TYPE, EXPRESSION)} adds a column, or replaces one
     *   <li>{@code substring(COLUMN, FROM [, LENGTH])}, counting from 1
     *   <li>{@code pad(COLUMN, left|right, LENGTH [, FILL])}
     *   <li>{@code replace(COLUMN, REGEX, WITH)}
     *   <li>{@code trim(COLUMN [, left|right|both])}
     *   <li>{@code hash(COLUMN [, env:NAME | file:PATH])}
     *   <li>{@code mask(COLUMN [, KEEP_FIRST, KEEP_LAST])}
     *   <li>{@code cast(COLUMN, TYPE [, DATE_FORMAT])}, exact or a reject. A TYPE is one of text, boolean, smallint,
     *       integer, bigint, decimal, decimal(P,S), real, double, date, time, timestamp, timestamptz, uuid, json, bytes
     *   <li>{@code default(COLUMN, VALUE)} stands in for NULL
     * </ul>
     *
     * <p>DataX's transformers keep their names, and after the column take their {@code paras} as they are, with DataX's
     * meaning, its rules for NULL and its dirty rows. Its {@code columnIndex} 0 is {@code #1}.
     *
     * <ul>
     *   <li>{@code dx_substr(COLUMN, START, LENGTH)}, counting from 0
     *   <li>{@code dx_pad(COLUMN, l|r, LENGTH, FILL)}, which cuts a longer value
     *   <li>{@code dx_replace(COLUMN, START, LENGTH, TEXT)}
     *   <li>{@code dx_digest(COLUMN, md5|sha1, toUpperCase|toLowerCase)}; {@code MD5} in capitals gives SHA-1
     *   <li>{@code dx_filter(COLUMN, OPERATOR, VALUE [, ZONE])} drops the rows that match: {@code dx_filter(#2, 'not
     *       like', 'a.*')}. A date is compared as milliseconds since 1970, a local one in the zone, by default UTC
     * </ul>
     *
     * <p>Arguments that would make every row dirty in DataX are refused before anything is read.
     */
    public static final Option<String> TRANSFORM = Option.many(
                    "transform",
                    "STEP",
                    Parsers::text,
                    "Change or filter rows, such as mask(users.phone, 3, 4), hash(email) or filter(total > 0). Repeatable; they run in order.")
            .in(OptionGroup.TRANSFORMS)
            .basic();

    public static final List<Option<?>> ALL = List.of(SELECT, TRANSFORM);

    private TransformOptions() {}
}
