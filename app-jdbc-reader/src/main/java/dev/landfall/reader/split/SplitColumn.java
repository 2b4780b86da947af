package dev.landfall.reader.split;

import java.util.function.UnaryOperator;

/**
 * How to order a column and to compare it with one of its own values, so that the two agree.
 *
 * @param expression the SQL that is ordered and compared
 * @param indexable whether an index on the column serves that expression
 * @param text makes the SQL for a value's exact text, which is NULL for a value that is unfit to be a bound
 * @param literal makes a constant of such a text; any other text stays a constant too
 */
public record SplitColumn(
        String name,
        String expression,
        boolean indexable,
        boolean integer,
        UnaryOperator<String> text,
        UnaryOperator<String> literal) {}
