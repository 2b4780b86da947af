package dev.landfall.formats.read;

import static dev.landfall.formats.read.RowPatterns.filled;
import static dev.landfall.formats.read.RowPatterns.isMarked;
import static dev.landfall.formats.read.RowPatterns.isProse;
import static dev.landfall.formats.read.RowPatterns.span;
import static dev.landfall.formats.read.RowPatterns.texts;

import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Names;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a table's header among the first rows of a sheet, and refuses to guess where two readings are likely. */
final class Header {

    static final int SAMPLE_ROWS = 50;

    /** Comments do not count. */
    private static final int MOST_TITLE_ROWS = 40;

    private static final String REMEDY =
            " Give the header's line with --header-row, or name the fields of a file that has none with --columns";

    private final List<Cells> rows;
    private final Set<Long> afterGap;
    private final @Nullable String separator;
    private final RowPatterns looks = new RowPatterns();
    private final Titles titles;

    /**
     * @param rows those that are not empty
     * @param afterGap the lines of those that follow an empty one
     * @param separator null where a row ends at its last value, as a workbook's does
     */
    Header(List<Cells> rows, Set<Long> afterGap, @Nullable String separator) {
        this.separator = separator;
        this.rows = rows;
        this.afterGap = afterGap;
        this.titles = new Titles(rows);
    }

    /** The header's index among the rows. */
    int find(List<Model.Field> declared) {
        Set<String> names =
                declared.stream().map(field -> Names.fold(field.from())).collect(Collectors.toSet());
        int header = IntStream.range(0, rows.size())
                .filter(row -> texts(rows.get(row))
                                        .map(Names::fold)
                                        .distinct()
                                        .filter(names::contains)
                                        .count()
                                * 2
                        > names.size())
                .findFirst()
                .orElseGet(this::belowComments);
        if (hasUnits(header)) {
            throw new BadInput(
                    rows.get(header + 1).line(),
                    ("it looks like a second header, or like units. Say where the names and the data are,"
                                    + " as in --header-row %s --data-row %s. If it is data, give only the first")
                            .formatted(
                                    rows.get(header).line(),
                                    rows.get(header + 2).line()));
        }
        return header;
    }

    private int belowComments() {
        int plain = (int) rows.stream().takeWhile(RowPatterns::isMarked).count();
        if (plain == rows.size()
                && plain >= SAMPLE_ROWS
                && rows.get(plain - 1).stripped(0).matches("(?s)#[# ].*")) {
            throw new BadInput("it starts with more comments than are searched for a header." + REMEDY);
        }
        int first = 0;
        while (plain < rows.size() && titles.isComment(first, plain)) {
            first++;
        }
        return first + new Header(rows.subList(first, rows.size()), afterGap, separator).byItsLooks();
    }

    /** How many values a row of data has. In a short table, the lines above and below it can outnumber its rows. */
    private int usualWidth() {
        List<Integer> pairs = IntStream.range(1, rows.size())
                .filter(i -> filled(rows.get(i - 1)) > 1 && filled(rows.get(i)) > 1)
                .boxed()
                .toList();
        int belowNames = pairs.stream()
                .filter(i -> titles.couldBeHeader(i - 1) && typed(rows.get(i)) > 0)
                .findFirst()
                .map(i -> Math.min(filled(rows.get(i - 1)), filled(rows.get(i))))
                .orElse(0);
        boolean severalColumns = rows.stream().anyMatch(RowPatterns::isMarked)
                || pairs.stream().anyMatch(i -> filled(rows.get(i - 1)) > 2 && filled(rows.get(i)) > 2);
        List<Cells> body = rows.stream()
                .filter(row -> filled(row) > 1 && !isMarked(row) && !RowPatterns.hasColon(row.stripped(0)))
                .toList();
        List<Cells> counted = severalColumns && !body.isEmpty() ? body : rows;
        return Math.max(
                belowNames,
                counted.stream()
                        .skip(counted.size() / 2)
                        .mapToInt(RowPatterns::filled)
                        .sorted()
                        .skip(counted.size() / 4)
                        .findFirst()
                        .orElse(0));
    }

    private int byItsLooks() {
        int usual = usualWidth();
        int header = 0;
        while (header + 1 < rows.size() && isAbove(header, usual)) {
            header++;
        }
        if (header > 0 && typed(rows.get(header)) > 0 && !isSeries(rows.get(header))) {
            if ((filled(rows.get(0)) > 1 || span(rows.get(0)) == usual) && typed(rows.get(0)) == 0) {
                // A header with gaps, and no title.
                return 0;
            }
            throw new BadInput("no row looks like a header." + REMEDY);
        }
        if (header == 1 && mayBeOneColumn()) {
            throw new BadInput(("line %s may be a title, or the name of a single column whose values have %s in them."
                            + " Give --header-row %s for the first, or --separator , for the second")
                    .formatted(rows.get(0).line(), separator, rows.get(1).line()));
        }
        if (header == 1 && mayBeTooShort()) {
            throw bothLikely(rows.get(0), rows.get(1));
        }
        if (header > 0 && (mayDropText(header) || mayDropColumn(header))) {
            throw bothLikely(rows.get(0), rows.get(header));
        }
        if (looksLikeData(header)) {
            throw new BadInput(rows.get(header).line(), "it looks like data, not like a header." + REMEDY);
        }
        return titles.settle(header);
    }

    /** In a table of text, a short header and some short rows look like a title, unless they read as one. */
    private boolean mayDropText(int header) {
        Cells row = rows.get(header);
        List<Cells> above = rows.subList(0, header);
        return !afterGap.contains(row.line())
                && rows.stream().allMatch(any -> typed(any) == 0)
                && (isProse(row)
                        || above.stream()
                                .flatMap(RowPatterns::texts)
                                .allMatch(text -> text.matches(header > 1 ? "\\w*" : "[a-z_]*")));
    }

    /** A single column with a few remarks beside it looks like a long title above a table. */
    private boolean mayDropColumn(int header) {
        long above = rows.stream().limit(header).filter(row -> !isMarked(row)).count();
        List<Cells> below =
                rows.stream().skip(header + 1L).takeWhile(row -> !isMarked(row)).toList();
        return above > MOST_TITLE_ROWS
                || (above > 1
                        && !afterGap.contains(rows.get(header).line())
                        && below.stream().filter(row -> filled(row) == 1).count() * 2 > below.size());
    }

    /** Whether a row is a title, a note or a band of group names, rather than the header. */
    private boolean isAbove(int index, int usual) {
        Cells row = rows.get(index);
        Cells next = rows.get(index + 1);
        if (filled(row) * 2 <= usual || (filled(row) == 1 && usual > 1)) {
            return true;
        }
        // Lines such as "Exported by,Finance" end at an empty line, after which the header stands.
        for (int later = index + 1;
                later + 1 < rows.size() && filled(rows.get(later - 1)) <= Math.max(2, usual - 1);
                later++) {
            Cells candidate = rows.get(later);
            if (afterGap.contains(candidate.line()) && typed(candidate) == 0 && filled(candidate) >= usual) {
                if (filled(candidate) > filled(row) || row.stripped(0).endsWith(":")) {
                    return true;
                }
                if (rows.subList(later + 1, rows.size()).stream().allMatch(data -> typed(data) > 0)) {
                    throw bothLikely(row, candidate);
                }
            }
        }
        return (filled(row) < filled(next) || (isProse(row) && !isProse(next)))
                && titles.couldBeHeader(index + 1)
                && index + 2 < rows.size()
                && typed(rows.get(index + 2)) > 0;
    }

    /** Nothing but a comma needs quotes in CSV, so a|b under a single name is a value as likely as a header. */
    private boolean mayBeOneColumn() {
        return separator != null
                && !separator.equals(",")
                && !separator.equals("\t")
                && rows.get(0).width() == 1
                && rows.get(0).stripped(0).matches("\\w+")
                && !afterGap.contains(rows.get(1).line())
                && rows.stream().allMatch(row -> typed(row) == 0);
    }

    /** Among nothing but text, a header that lacks some names looks just like a note above the header. */
    private boolean mayBeTooShort() {
        Cells first = rows.get(0);
        return filled(first) > 1
                && first.width() < span(rows.get(1))
                && !first.stripped(0).endsWith(":")
                && !isProse(first)
                && !afterGap.contains(rows.get(1).line())
                && rows.stream().allMatch(row -> typed(row) == 0);
    }

    static BadInput bothLikely(Cells one, Cells other) {
        return new BadInput(
                "line %s and line %s both look like its header.".formatted(one.line(), other.line()) + REMEDY);
    }

    private boolean looksLikeData(int header) {
        Cells row = rows.get(header);
        if (typed(row) == 0 || isSeries(row)) {
            return false;
        }
        return header + 1 == rows.size()
                || IntStream.range(0, row.width())
                        .allMatch(
                                i -> row.stripped(i).isEmpty() || isTyped(row, i) || !isTyped(rows.get(header + 1), i));
    }

    /** Names such as 2024, 2025, 2026, or dates, that end a header. */
    private boolean isSeries(Cells row) {
        List<String> typed = IntStream.range(0, row.width())
                .filter(i -> isTyped(row, i))
                .mapToObj(row::stripped)
                .toList();
        return typed.size() > 1
                && !isTyped(row, 0)
                && typed.stream()
                        .allMatch(name -> name.matches("(19|20)\\d\\d(-\\d\\d-\\d\\d)?")
                                && name.length() == typed.get(0).length())
                && typed.equals(typed.stream().distinct().sorted().toList());
    }

    private boolean hasUnits(int header) {
        if (header + 2 >= rows.size() || typed(rows.get(header + 1)) > 0) {
            return false;
        }
        Cells first = rows.get(header + 1);
        List<Cells> rest = rows.subList(header + 2, rows.size());
        List<Integer> typed = IntStream.range(0, rest.get(0).width())
                .filter(i -> isTyped(rest.get(0), i)
                        && rest.stream().allMatch(row -> row.stripped(i).isEmpty() || isTyped(row, i)))
                .boxed()
                .toList();
        return typed.size() > 1
                && (separator == null || first.width() >= span(rows.get(header)))
                && typed.stream()
                        .anyMatch(i ->
                                first.stripped(i).matches("\\D+") && !RowPatterns.isPlaceholder(first.stripped(i)));
    }

    private long typed(Cells row) {
        return looks.typed(row);
    }

    private boolean isTyped(Cells row, int column) {
        return looks.isTyped(row, column);
    }
}
