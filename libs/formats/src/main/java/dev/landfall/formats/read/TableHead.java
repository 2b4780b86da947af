package dev.landfall.formats.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Arrangement;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the start of a table says of its rows.
 *
 * @param names up to the last column that has one
 * @param fields how many fields a row of CSV has, which is more than the names if the last columns have none
 * @param lastMayBeEmpty whether an empty field after the last name can be a value that a stray separator has shifted
 * @param sample the first rows of data
 * @param titles the first cells of the rows that were left out above the header, without their digits
 */
record TableHead(List<String> names, int fields, boolean lastMayBeEmpty, List<Cells> sample, Set<String> titles) {

    /** Titles and comments do not count towards the sample's rows, up to these limits. */
    private static final int MOST_ROWS = 10_000;

    private static final int MOST_CHARACTERS = 1 << 22;
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /** Reads up to the first row of data. */
    static TableHead read(FilledRows rows, @Nullable String separator, ReadSettings settings, Consumer<String> notes)
            throws IOException {
        ReadSettings.Rows told = settings.rows();
        int line = requireNonNullElse(told.header(), told.columns().isEmpty() ? -1 : 0);
        for (FilledRows.Row row = rows.peek(0); row != null && isAbove(row.cells(), line); row = rows.peek(0)) {
            rows.next();
        }
        Set<Long> afterGap = new HashSet<>();
        List<Cells> sample = sample(rows, afterGap);
        if (sample.isEmpty()) {
            return new TableHead(List.of(), 0, false, sample, Set.of());
        }
        int above = line < 0 ? new Header(sample, afterGap, separator).find(settings.declared()) : 0;
        Cells first = sample.get(above);
        int data = line == 0 ? 0 : above + 1;
        for (int i = 0; i < data; i++) {
            rows.next();
        }
        if (above > 0) {
            notes.accept("The header is line " + first.line() + "; what stands above it was left out.");
        }
        List<String> names;
        if (!told.columns().isEmpty()) {
            names = told.columns();
        } else if (line == 0 && !settings.declared().isEmpty()) {
            names = settings.declared().stream().map(Model.Field::field).toList();
        } else {
            names = line == 0
                    ? Collections.nCopies(first.width(), "")
                    : RowPatterns.texts(first).limit(RowPatterns.span(first)).toList();
        }
        boolean headed = line != 0 && told.columns().isEmpty();
        Set<String> titles = sample.subList(0, above).stream()
                .map(TableHead::title)
                .filter(title -> title.codePoints().anyMatch(Character::isLetter))
                .collect(toSet());
        return of(names, headed ? first.width() : -1, sample.subList(data, sample.size()), titles);
    }

    private static String title(Cells row) {
        return DIGITS.matcher(row.stripped(0)).replaceAll("");
    }

    /** Whether a row lacks its last value and starts as a title does, perhaps with another page's number or date. */
    boolean mayRepeatTitle(Cells row) {
        return !titles.isEmpty()
                && RowPatterns.span(row) < names.size()
                && !RowPatterns.isBlank(row, 0)
                && !Character.isDigit(row.chars()[row.start(0)])
                && titles.contains(title(row));
    }

    private static boolean isAbove(Cells row, int headersLine) {
        return row.line() < headersLine || (row.line() == 1 && row.stripped(0).matches("(?i)sep=.?"));
    }

    private static List<Cells> sample(FilledRows rows, Set<Long> afterGap) throws IOException {
        List<Cells> sample = new ArrayList<>();
        int counted = 0;
        long characters = 0;
        while (counted < Header.SAMPLE_ROWS
                && sample.size() < MOST_ROWS
                && (sample.size() < Header.SAMPLE_ROWS || characters < MOST_CHARACTERS)) {
            FilledRows.Row row = rows.peek(sample.size());
            if (row == null) {
                break;
            }
            Cells cells = row.cells();
            sample.add(cells);
            characters += cells.length() + cells.width();
            boolean remark = RowPatterns.isMarked(cells)
                    || (RowPatterns.filled(cells) == 1 && !cells.stripped(0).matches("[\\w.@:-]*"));
            counted += remark && counted < Header.SAMPLE_ROWS / 2 ? 0 : 1;
            if (row.afterGap()) {
                afterGap.add(cells.line());
            }
        }
        return sample;
    }

    /** @param headerFields -1 if the names were given, so that no column may lack one */
    private static TableHead of(List<String> names, int headerFields, List<Cells> sample, Set<String> titles) {
        int named = names.size();
        Map<Integer, Long> widths = sample.stream()
                .filter(row -> row.width() >= named)
                .collect(groupingBy(Cells::width, TreeMap::new, counting()));
        int usual = widths.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(named);
        List<Cells> regular =
                sample.stream().filter(row -> row.width() == usual).toList();
        // Rows that all have a value more than the header may as well lack the first column's name as the last one's.
        boolean unnamedLast = headerFields >= 0
                && (usual <= headerFields
                        || (widths.size() == 1 && regular.stream().anyMatch(row -> RowPatterns.span(row) <= named)));
        return new TableHead(
                names,
                unnamedLast ? usual : named,
                (unnamedLast || usual == named) && regular.stream().anyMatch(row -> RowPatterns.span(row) < named),
                sample,
                titles);
    }

    String name(int column) {
        return column < names.size() && !names.get(column).isEmpty() ? names.get(column) : Names.unnamed(column);
    }

    /** Whether a row of CSV with so many fields, and with its last value at this place, has each value in its column. */
    boolean holds(int width, int span) {
        return width > fields
                ? span < names.size() || (span == names.size() && !lastMayBeEmpty)
                : width >= names.size();
    }

    void requireDeclared(Arrangement found, List<Model.Field> declared) {
        for (int i = 0; i < declared.size() && !names.isEmpty(); i++) {
            if (!found.fills(i) && !declared.get(i).optional()) {
                throw new BadInput(
                        "its header has no column %s, only: %s. In the model, name its header with from, or mark it optional"
                                .formatted(declared.get(i).from(), String.join(", ", names)));
            }
        }
    }

    boolean isRepeatedBy(Cells row) {
        int last = names.size() - 1;
        return last > 0
                && row.slot(last) >= 0
                && !names.get(last).isEmpty()
                && row.end(last) - row.start(last) >= names.get(last).length()
                && row.chars()[row.start(last)] == names.get(last).charAt(0)
                && RowPatterns.span(row) == names.size()
                && IntStream.range(1, names.size())
                        .allMatch(i -> row.stripped(i).equals(names.get(i)))
                // A byte order mark comes along, and hides the quotes after it from the parser.
                && row.stripped(0).replaceFirst("^\uFEFF\"?(.*?)\"?$", "$1").equals(names.get(0));
    }
}
