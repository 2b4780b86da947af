package dev.landfall.formats.read;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Notices rows that two stray quotes have merged into one, such as a ditto mark and an inch mark. The result is valid CSV,
 * but each of its lines is a whole row without the quotes, which the lines of a real value hardly ever are.
 */
final class StrayQuotes {

    private final String separator;
    private final char quote;
    private final boolean padded;
    private final Pattern split;
    private final RowPatterns looks = new RowPatterns();

    StrayQuotes(String separator, char quote, boolean padded) {
        this.separator = separator;
        this.quote = quote;
        this.padded = padded;
        this.split = Pattern.compile(separator, Pattern.LITERAL);
    }

    /** Throws {@link BadInput} if a record seems to be several. */
    void check(Cells row) {
        for (int column = 0; column < row.width(); column++) {
            if (row.slot(column) >= 0
                    && row.token(column) == Token.QUOTED
                    && hasLineBreak(row, column)
                    && holdsRows(row, column)) {
                throw new BadInput(
                        row.line(),
                        ("a quote opens here and closes on a later line, though each of these lines looks like a row. If quotes are"
                                        + " plain text here, give --quote none. If the lines are one value, give --quote %s")
                                .formatted(quote == '\'' ? "\"'\"" : "'" + quote + "'"));
            }
        }
    }

    private static boolean hasLineBreak(Cells row, int column) {
        char[] chars = row.chars();
        for (int at = row.start(column), end = row.end(column); at < end; at++) {
            if (chars[at] <= '\r' && (chars[at] == '\n' || chars[at] == '\r')) {
                return true;
            }
        }
        return false;
    }

    private boolean holdsRows(Cells row, int column) {
        String value = row.text(column);
        if (!value.contains(separator) || isProse(value)) {
            return false;
        }
        List<String> lines = Arrays.asList(value.split("\r\n?|\n", -1));
        List<String> first =
                new ArrayList<>(RowPatterns.texts(row).limit(column).toList());
        first.addAll(fields(lines.get(0)));
        List<String> last = new ArrayList<>(fields(lines.get(lines.size() - 1)));
        last.addAll(RowPatterns.texts(row).skip(column + 1L).toList());
        List<Integer> between = lines.subList(1, lines.size() - 1).stream()
                .filter(line -> !line.isBlank())
                .map(line -> fields(line).size())
                .toList();
        boolean even = first.size() > 1
                && last.size() == first.size()
                && between.stream().filter(size -> size == first.size()).count() * 2 >= between.size();
        int agreeing = 0;
        int differing = 0;
        // The cells outside the quotes show what their columns hold. Those before them are the first line's, and the
        // others the last's.
        for (int i = 0; i < row.width(); i++) {
            if (i == column || !looks.isTyped(row, i)) {
                continue;
            }
            List<String> line = i < column ? last : first;
            int place = i < column ? i : first.size() - (row.width() - i);
            String other = place >= 0 && place < line.size() ? line.get(place).strip() : "";
            if (looks.isTyped(other)) {
                agreeing++;
            } else if (!other.isEmpty() && !RowPatterns.isPlaceholder(other)) {
                differing++;
            }
        }
        if (!even) {
            // A file with stray quotes may have stray separators too, and then needs more to agree.
            boolean wide = first.size() >= row.width() && last.size() >= row.width();
            return wide && differing == 0 && agreeing > (between.contains(row.width()) ? 0 : 1);
        } else if (agreeing + differing > 0) {
            return agreeing >= differing;
        }
        return !last.get(0).isBlank() && !isQuotedWithCare(row, column);
    }

    /** A doubled quote, or a second quoted value, shows a writer that knows the rules. */
    private boolean isQuotedWithCare(Cells row, int column) {
        return row.text(column).indexOf(quote) >= 0
                || IntStream.range(0, row.width())
                        .anyMatch(other -> other != column && row.slot(other) >= 0 && row.token(other) == Token.QUOTED);
    }

    /** An address or a paragraph has a space or a line break after each comma. */
    private boolean isProse(String value) {
        return !padded
                && !separator.isBlank()
                && fields(value).stream()
                        .skip(1)
                        .allMatch(part -> !part.isEmpty() && Character.isWhitespace(part.charAt(0)));
    }

    private List<String> fields(String line) {
        return Arrays.asList(split.split(line, -1));
    }
}
