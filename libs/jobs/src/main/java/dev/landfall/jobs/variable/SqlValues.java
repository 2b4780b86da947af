package dev.landfall.jobs.variable;

import dev.landfall.connector.error.LandfallException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a variable's value into SQL, so that it stays a value whichever database reads it. */
final class SqlValues {
    /** A closed quotation or comment; or else the start of one that is open, or of something that databases read differently. */
    private static final Pattern PIECE = Pattern.compile(
            "(?s)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+\\n|/\\*.*?\\*/|(['\"`])|(--|/\\*|#(?!\\d)|(?<!\\w)\\$\\w*+\\$)");

    private static final Pattern NUMBERS = Pattern.compile("-?\\d++(?:\\.\\d++)?(?: *+, *+-?\\d++(?:\\.\\d++)?)*+");
    private static final Pattern TEXTS = Pattern.compile("'[^'\\\\]*+'(?: *+, *+'[^'\\\\]*+')*+");
    private static final Pattern BEFORE_NAME =
            Pattern.compile("(?i)(?:[\\w.]|\\b(?:from|join|into|update|table|truncate)\\s+)\\z");

    private SqlValues() {}

    /** The value as it must be written between these two parts of a statement. */
    static String between(String before, String value, String after, String variable) {
        boolean unsure = before.contains("\\'") || before.contains("\\\"") || before.endsWith("\\");
        String quote = null;
        for (Matcher piece = PIECE.matcher(before); quote == null && !unsure && piece.find(); ) {
            quote = piece.group(1);
            unsure = piece.group(2) != null;
        }
        if (quote != null) {
            if (value.contains("\\") || value.indexOf('\0') >= 0) {
                throw refusal(variable, "has a backslash, which databases read differently");
            }
            return value.replace(quote, quote + quote);
        }
        boolean number = NUMBERS.matcher(value).matches() && !(before.endsWith("-") && value.startsWith("-"));
        boolean name =
                value.matches("[\\p{L}\\w.]+") && (BEFORE_NAME.matcher(before).find() || after.matches("(?s)[\\w.].*"));
        if (number
                || name
                || (!unsure && TEXTS.matcher(value).matches())
                || (unsure && value.matches("\\w+(?:[-.]\\w+){0,9}"))) {
            return value;
        }
        throw refusal(
                variable,
                unsure
                        ? "follows a comment, a backslash or a dollar quote, where it can only be a word, a number or a date"
                        : "is no number, nor a table's name. Put quotes round it: '" + variable + "'");
    }

    private static LandfallException refusal(String variable, String why) {
        return LandfallException.usage("The value of " + variable + " goes into SQL, and " + why + ".");
    }
}
