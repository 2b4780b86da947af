package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notices the header of another table among a table's rows, as in a report of several parts or in files that were joined. */
final class SecondHeader {

    /** Words in columns of numbers are data unless they are rare: after so many rows with none, and in few rows in all. */
    private static final int MANY_ROWS = 20;

    private static final int FEW_ROWS = 3;

    /** @param start the place of the second table's first row, which is its title if it has one */
    record Found(long line, long start) {}

    private final List<String> names;
    private final int[] typedColumns;
    private final RowPatterns looks = new RowPatterns();

    /** The names' lengths and first letters, which spare most cells a closer look. */
    private final BitSet nameHashes = new BitSet();

    private long rows;
    private long gaps;
    private long rowsOfWords;
    private int titles;
    private boolean belowGap;
    private @Nullable Found sure;
    private @Nullable Found likely;

    SecondHeader(TableHead head) {
        this.names = head.names().stream().map(SecondHeader::lower).toList();
        names.stream()
                .filter(name -> name.length() > 1)
                .forEach(name -> nameHashes.set(hash(name.charAt(0), name.length())));
        // The sample may reach into the second table, whose columns are others.
        List<Cells> first = head.sample().stream()
                .filter(row -> RowPatterns.filled(row) > 1)
                .takeWhile(row -> looks.typed(row) > 0)
                .toList();
        this.typedColumns = IntStream.range(0, names.size())
                .filter(column -> first.stream().anyMatch(row -> looks.isTyped(row, column))
                        && first.stream().noneMatch(row -> isWord(row.stripped(column))))
                .toArray();
    }

    /**
     * Looks at the next row.
     *
     * @param place how many rows with values stand between the first header and it
     */
    void see(Cells row, long place, boolean afterGap) {
        if (sure != null || names.size() < 2) {
            return;
        }
        // In a file with many empty lines, one more says nothing.
        belowGap = (afterGap && gaps * 10 <= rows) || (belowGap && titles > 0);
        gaps += afterGap ? 1 : 0;
        int span = RowPatterns.span(row);
        if (rows++ > 0 && span > 1 && !startsWithValue(row)) {
            examine(row, place);
        }
        titles = span == 1 && (belowGap || names.size() > 2) && !startsWithValue(row) ? titles + 1 : 0;
    }

    /** The same header below a title of its own heads another table, such as refunds below sales. */
    void seeRepeatedHeader(long line, long place) {
        if (sure == null && titles > 0 && (belowGap || (typedColumns.length > 0 && typedColumns[0] == 0))) {
            sure = new Found(line, place - titles);
        }
        titles = 0;
    }

    private boolean startsWithValue(Cells row) {
        return typedColumns.length > 0
                && !RowPatterns.isBlank(row, typedColumns[0])
                && Character.isDigit(row.chars()[row.start(typedColumns[0])]);
    }

    private void examine(Cells row, long place) {
        int likeNames = 0;
        int words = 0;
        for (int column = 0; column < row.width(); column++) {
            likeNames += mayBeName(row, column) ? 1 : 0;
        }
        for (int column : typedColumns) {
            words += !RowPatterns.isBlank(row, column) && Character.isLetter(row.chars()[row.trimmedStart(column)])
                    ? 1
                    : 0;
        }
        boolean onlyWords = words > 1 && words == typedColumns.length;
        boolean rare = onlyWords && ++rowsOfWords <= FEW_ROWS;
        if (!belowGap && likeNames < 2 && !rare) {
            return;
        }
        List<String> texts = RowPatterns.texts(row)
                .filter(text -> !text.isEmpty())
                .map(SecondHeader::lower)
                .toList();
        if (texts.size() < 2
                || Set.copyOf(texts).size() < texts.size()
                || !texts.stream().allMatch(this::isWord)) {
            return;
        }
        long known = texts.stream().filter(names::contains).count();
        boolean named = Titles.namesColumns(row)
                || IntStream.range(0, names.size())
                        .anyMatch(
                                i -> mayBeName(row, i) && lower(row.stripped(i)).equals(names.get(i)));
        if ((likeNames > 1 && known * 2 > texts.size()) || (belowGap ? named || words > 0 : named && onlyWords)) {
            sure = new Found(row.line(), place - titles);
        } else if (rare && likely == null && rows > MANY_ROWS && texts.size() >= names.size()) {
            likely = new Found(row.line(), place - titles);
        }
    }

    private boolean mayBeName(Cells row, int column) {
        return row.slot(column) >= 0
                && row.end(column) > row.start(column)
                && nameHashes.get(hash(row.chars()[row.start(column)], row.end(column) - row.start(column)));
    }

    private static int hash(char first, int length) {
        return (Character.toLowerCase(first) * 67 + length) & 0xFFFF;
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    private boolean isWord(String text) {
        return text.codePoints().anyMatch(Character::isLetter)
                && !RowPatterns.isPlaceholder(text)
                && !looks.isTyped(text);
    }

    /** Call this after the last row. */
    Optional<Found> found() {
        return Optional.ofNullable(likely != null && rowsOfWords <= FEW_ROWS ? likely : sure);
    }
}
