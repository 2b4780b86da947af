package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Arrangement;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.RecordReader;
import dev.landfall.formats.record.Token;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table in a grid: without what stands above and below it, or its empty rows. */
final class SheetReader implements RecordReader {

    private static final int SAMPLE_ROWS = 50;

    private final Grid grid;
    private final Names names;
    private final Deque<Cells> ahead = new ArrayDeque<>();
    private final List<String> notes = new ArrayList<>();
    private final ReadSettings.Rows told;
    private final List<String> header = new ArrayList<>();
    private final int named;
    private final Totals totals;
    private Arrangement arrangement;
    private int arranged;

    private boolean passedEmpty;
    private boolean anyBlankLine;
    private boolean anyEmptyRow;

    SheetReader(Grid grid, ReadSettings settings, Names names) throws IOException {
        this.grid = grid;
        this.names = names;
        this.told = settings.rows();
        notes.addAll(grid.notes());
        try {
            readHeader(settings.declared());
        } catch (IOException | RuntimeException e) {
            grid.close();
            throw e;
        }
        named = header.size();
        totals = new Totals(told.footer() == null ? named : 0);
        arrangement = arrange(named);
        if (named > 0 && settings.model() == null) {
            noteLacking();
        }
    }

    /** With a new column beside it, this is all that shows of one that has been renamed. */
    private void noteLacking() {
        List<String> known = names.all();
        List<String> lacking = IntStream.range(0, known.size())
                .filter(column -> !arrangement.fills(column))
                .mapToObj(known::get)
                .filter(name -> !Names.isUnnamed(name) && !name.equals(Names.EXTRA))
                .toList();
        if (!lacking.isEmpty()) {
            notes.add("It lacks " + String.join(", ", lacking)
                    + ", which earlier files have, so its rows have NULL there.");
        }
    }

    private void readHeader(List<Model.Field> declared) throws IOException {
        int line = requireNonNullElse(told.header(), told.columns().isEmpty() ? -1 : 0);
        Set<Long> afterGap = new HashSet<>();
        long last = 0;
        for (Cells row; ahead.size() < SAMPLE_ROWS && (row = nextFilled()) != null; last = row.line()) {
            // A workbook leaves its empty rows out, while a row of CSV can take several lines.
            if (passedEmpty || (grid.separator() == null && row.line() > last + 1)) {
                afterGap.add(row.line());
            }
            if (row.line() >= line && !(row.line() == 1 && row.stripped(0).matches("(?i)sep=.?"))) {
                ahead.add(row.copy());
            }
        }
        if (ahead.isEmpty()) {
            return;
        }
        int above = line < 0 ? new Header(List.copyOf(ahead), afterGap, grid.separator()).find(declared) : 0;
        for (int i = 0; i < above; i++) {
            ahead.remove();
        }
        Cells first = line == 0 ? ahead.element() : ahead.remove();
        if (above > 0) {
            notes.add("The header is line " + first.line() + "; what stands above it was left out.");
        }
        if (!told.columns().isEmpty()) {
            header.addAll(told.columns());
        } else if (line == 0 && !declared.isEmpty()) {
            declared.forEach(field -> header.add(field.field()));
        } else {
            for (int i = 0; i < (line == 0 ? first.width() : Header.span(first)); i++) {
                header.add(line == 0 ? "" : first.stripped(i));
            }
        }
        Arrangement found = arrange(header.size());
        for (int i = 0; i < declared.size(); i++) {
            if (!found.fills(i) && !declared.get(i).optional()) {
                throw new BadInput(
                        "its header has no column %s, only: %s. In the model, name its header with from, or mark it optional"
                                .formatted(declared.get(i).from(), String.join(", ", header)));
            }
        }
    }

    private Arrangement arrange(int width) {
        arranged = width;
        return names.arrange(IntStream.range(0, width)
                .mapToObj(i -> i < header.size() && !header.get(i).isEmpty() ? header.get(i) : Names.unnamed(i))
                .toList());
    }

    @Override
    public @Nullable Cells next() throws IOException {
        for (Cells row = nextAboveFooter(); row != null; row = nextAboveFooter()) {
            if (row.line() >= requireNonNullElse(told.firstData(), 0) && !repeatsHeader(row)) {
                totals.see(row);
                return fit(row);
            }
        }
        totals.refuse();
        if (!ahead.isEmpty()) {
            notes.add("What stands from line " + ahead.element().line() + " on was left out, as --footer-rows says.");
            ahead.clear();
        }
        return null;
    }

    private Cells fit(Cells row) {
        String separator = grid.separator();
        int span = Header.span(row);
        if (separator != null && (span > named || row.width() < named)) {
            String text = IntStream.range(0, row.width())
                    .mapToObj(i -> row.slot(i) < 0
                            ? ""
                            : row.token(i) == Token.QUOTED
                                    ? '"' + row.text(i).replace("\"", "\"\"") + '"'
                                    : row.text(i))
                    .collect(joining(separator));
            return row.fail(
                    "The row has %s fields, and the header %s.".formatted(row.width(), named), text.getBytes(UTF_8));
        }
        if (span > arranged) {
            // A workbook's cells are where they are, with a name above them or not.
            arrangement = arrange(span);
        }
        row.resize(arranged);
        return arrangement.apply(row);
    }

    /** Files that were joined end to end have it several times. */
    private boolean repeatsHeader(Cells row) {
        int last = named - 1;
        if (named < 2
                || row.slot(last) < 0
                || header.get(last).isEmpty()
                || row.end(last) - row.start(last) != header.get(last).length()
                || row.chars()[row.start(last)] != header.get(last).charAt(0)
                || Header.span(row) != named
                || !IntStream.range(1, named).allMatch(i -> row.stripped(i).equals(header.get(i)))
                // A byte order mark comes along, and hides the quotes after it from the parser.
                || !row.stripped(0).replaceFirst("^\uFEFF\"?(.*?)\"?$", "$1").equals(header.get(0))) {
            return false;
        }
        if (notes.size() < 3) {
            notes.add("Line " + row.line() + " repeats the header, and was left out.");
        }
        return true;
    }

    private @Nullable Cells nextAboveFooter() throws IOException {
        int footer = requireNonNullElse(told.footer(), 0);
        while (ahead.size() <= footer) {
            Cells row = nextFilled();
            if (row == null || footer == 0) {
                return row;
            }
            ahead.add(row.copy());
        }
        return ahead.remove();
    }

    private @Nullable Cells nextFilled() throws IOException {
        Cells row = grid.next();
        passedEmpty = false;
        // A pair of quotes alone on its line is an empty text.
        while (row != null
                && Header.span(row) == 0
                && !(row.width() == 1 && row.slot(0) == 0 && row.token(0) == Token.QUOTED)) {
            anyBlankLine = true;
            anyEmptyRow |= row.width() > 1;
            row = grid.next();
            passedEmpty = true;
        }
        return row;
    }

    @Override
    public List<String> notes() {
        // These may have been meant as rows of NULLs.
        boolean any = grid.separator() != null && (named == 1 ? anyBlankLine : anyEmptyRow);
        return any
                ? Stream.concat(notes.stream(), Stream.of("Rows with no values were left out."))
                        .toList()
                : notes;
    }

    @Override
    public boolean hintsAtDecimalComma() {
        return ";".equals(grid.separator());
    }

    @Override
    public void close() throws IOException {
        grid.close();
    }
}
