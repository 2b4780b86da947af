package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import dev.landfall.formats.spelling.Dates;
import dev.landfall.formats.spelling.Numbers;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a row's cells show by themselves: whether they read as values, as names or as a remark. */
final class RowPatterns {

    /** The start of a comment, a code fence or a ruled line, but not of a masked number such as ****1234. */
    private static final Pattern MARK = Pattern.compile("#|//|-- |```|[-=*_]{3}[-=*_ ]*+(?!\\d)");

    private static final Pattern PLACEHOLDER = Pattern.compile("(?i)n/?a|null|none|unknown|tbd|\\\\N|[-–—/?]+");

    private final Dates dates = new Dates();

    /** Whether a text is a number or a date. */
    boolean isTyped(String text) {
        char[] chars = text.strip().toCharArray();
        return Numbers.readings(chars, 0, chars.length) != 0 || dates.read(chars, 0, chars.length) != Dates.Kind.NONE;
    }

    boolean isTyped(Cells row, int column) {
        return isTyped(row.stripped(column));
    }

    /** How many of a row's cells are numbers or dates. */
    long typed(Cells row) {
        return texts(row).filter(this::isTyped).count();
    }

    /** Whether a text stands for a value that is missing. */
    static boolean isPlaceholder(String text) {
        return PLACEHOLDER.matcher(text).matches();
    }

    /** Whether a line starts as comments and ruled lines do. Names and values can start so too. */
    static boolean isMarked(CharSequence line) {
        return MARK.matcher(line).lookingAt();
    }

    static boolean isMarked(Cells row) {
        return !isBlank(row, 0) && "#/`-=*_".indexOf(row.chars()[row.start(0)]) >= 0 && isMarked(row.text(0));
    }

    /** Such as "Orders, March", which its comma has cut in two. */
    static boolean isProse(Cells row) {
        return span(row) > 1
                && IntStream.range(1, span(row))
                        .allMatch(i -> row.slot(i) >= 0 && row.text(i).startsWith(" "));
    }

    /** Whether a row has too many words for the names of columns, or starts with a label and a colon. */
    static boolean isSentence(Cells row) {
        String first = row.stripped(0).replaceFirst("^[#/\\s-]+(of )?", "");
        return first.split("\\s+", 3).length > 2
                || (hasColon(first) && !row.stripped(Math.max(1, span(row) - 1)).endsWith(":"))
                || (isProse(row) && (first.contains(" ") || texts(row).skip(1).anyMatch(text -> text.contains(" "))));
    }

    /** The colon of a label, and not that of a time, a URL or a prefixed name. */
    static boolean hasColon(String text) {
        return text.contains("：") || text.matches("(?s).*(:($|[\\s\\[]).*|\\p{IsHan}:.*)");
    }

    static Stream<String> texts(Cells row) {
        return IntStream.range(0, row.width()).mapToObj(row::stripped);
    }

    static boolean isBlank(Cells row, int column) {
        return row.slot(column) < 0 || row.trimmedStart(column) == row.end(column);
    }

    static int filled(Cells row) {
        int filled = 0;
        for (int column = 0; column < row.width(); column++) {
            filled += isBlank(row, column) ? 0 : 1;
        }
        return filled;
    }

    /** How many cells a row has up to its last value. */
    static int span(Cells row) {
        int span = row.width();
        while (span > 0 && isBlank(row, span - 1)) {
            span--;
        }
        return span;
    }
}
