package dev.landfall.formats.read;

import static dev.landfall.formats.read.RowPatterns.filled;
import static dev.landfall.formats.read.RowPatterns.isMarked;
import static dev.landfall.formats.read.RowPatterns.isSentence;
import static dev.landfall.formats.read.RowPatterns.span;
import static dev.landfall.formats.read.RowPatterns.texts;

import dev.landfall.formats.record.Cells;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells a header from the comments and titles that have as many fields as it has. Rows go by their indexes. */
final class Titles {

    /** Where a table has only text, its names are all that sets the header apart. */
    private static final Set<String> USUAL_NAMES =
            Set.of(("id name city country code type status date day time amount qty quantity price"
                            + " email phone address description note category item product customer value key field column title"
                            + " region nom ville nombre ciudad stadt datum betrag 姓名 名称 城市 编号 日期 金额 备注 类型")
                    .split(" "));

    private static final int LONGEST_TITLE = 20;

    /** The only word among so many numbers is seldom in the first row by chance. */
    private static final int MANY_ROWS = 5;

    private final List<Cells> rows;
    private final RowPatterns looks = new RowPatterns();

    Titles(List<Cells> rows) {
        this.rows = rows;
    }

    /** Whether a row has names, and neither values nor what stands for a missing one. */
    boolean couldBeHeader(int index) {
        Cells row = rows.get(index);
        return looks.typed(row) == 0 && texts(row).noneMatch(RowPatterns::isPlaceholder);
    }

    /**
     * Whether a row is a comment, and not a header such as {@code #id,name}.
     *
     * @param plain the first row after it that does not start as a comment does
     */
    boolean isComment(int index, int plain) {
        Cells row = rows.get(index);
        Cells next = rows.get(plain);
        if (!isMarked(row) || (row.stripped(0).equals("#") && filled(row) > 1)) {
            return false;
        } else if (isSentence(row) || span(row) < span(next) || row.stripped(0).matches("\\W+")) {
            return true;
        } else if (!couldBeHeader(plain) || plain + 1 == rows.size()) {
            return looks.typed(row) > 0 && index + 1 < plain;
        } else if (looks.typed(row) > 0 || looks.typed(rows.get(plain + 1)) > 0 || namesColumns(next)) {
            return true;
        } else if (texts(row).allMatch(name -> name.matches("#?\\w*"))) {
            return false;
        }
        throw Header.bothLikely(row, next);
    }

    /** The row to take for the header: the first that looks like one, or a later one if that is a title. */
    int settle(int header) {
        Cells row = rows.get(header);
        boolean named = texts(row).anyMatch(text -> isUsualName(text.replaceFirst("(?s).*[ _]", "")));
        for (int later = header + 1; later + 1 < Math.min(rows.size(), header + LONGEST_TITLE); later++) {
            Cells candidate = rows.get(later);
            if (filled(candidate) < Math.max(2, filled(row)) || !couldBeHeader(later)) {
                continue;
            }
            List<Cells> above = rows.subList(header, later);
            if (!named && namesColumns(candidate) && above.stream().allMatch(RowPatterns::isSentence)) {
                return later;
            } else if ((isWider(later, above) && headsValues(later)) || (!named && mayBeBelowTitles(later, above))) {
                throw Header.bothLikely(row, candidate);
            }
        }
        return header;
    }

    /** Whether a row and the next both have more values than any row above them. */
    private boolean isWider(int index, List<Cells> above) {
        int width = Math.min(filled(rows.get(index)), filled(rows.get(index + 1)));
        return above.stream().allMatch(row -> filled(row) < width);
    }

    private boolean mayBeBelowTitles(int index, List<Cells> above) {
        Cells first = above.get(0);
        boolean adjacent = above.size() == 1;
        boolean titled = isSentence(first)
                || RowPatterns.isProse(first)
                || (adjacent && first.stripped(0).contains(" "));
        return namesColumns(rows.get(index))
                || ((titled || (adjacent && rows.size() - index > MANY_ROWS)) && headsValues(index))
                || (isSentence(first)
                        && above.stream().allMatch(RowPatterns::isProse)
                        && !RowPatterns.isProse(rows.get(index)));
    }

    /** Whether a row has a word above a column in which all later rows have numbers or dates. */
    private boolean headsValues(int index) {
        Cells row = rows.get(index);
        List<Cells> below = rows.subList(index + 1, rows.size()).stream()
                .filter(data -> filled(data) > 1 && !isMarked(data))
                .toList();
        return !below.isEmpty()
                && IntStream.range(0, span(row))
                        .anyMatch(i -> !row.stripped(i).isEmpty()
                                && looks.isTyped(below.get(0), i)
                                && below.stream()
                                        .allMatch(data -> data.stripped(i).isEmpty() || looks.isTyped(data, i)));
    }

    static boolean namesColumns(Cells row) {
        return texts(row).filter(Titles::isUsualName).distinct().count() * 2 > filled(row);
    }

    private static boolean isUsualName(String text) {
        return USUAL_NAMES.contains(text.toLowerCase(Locale.ROOT));
    }
}
