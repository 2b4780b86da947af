package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.formats.record.Arrangement;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.ReadSettings.TotalRows;
import dev.landfall.formats.record.RecordReader;
import dev.landfall.formats.record.Token;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table in a grid: without what stands above and below it, or its empty rows. */
final class SheetReader implements RecordReader {

    private final Grid grid;
    private final FilledRows rows;
    private final Names names;
    private final List<String> notes = new ArrayList<>();
    private final ReadSettings.Rows told;
    private final TableHead head;
    private final int named;
    private final Footer footer;
    private final SecondHeader secondHeader;
    private final @Nullable Totals totals;
    private final BitSet skipped;
    private Arrangement arrangement;
    private int arranged;

    /** How many rows below the header have been read. */
    private long read;

    /** As --footer-rows counts them, which is with the rows that repeat the header. */
    private long passed;

    private int leftOutBelow;
    private long likelyFootersLine;
    private int likelyFooter;
    private int shortFooter;
    private boolean ended;

    /** @param skipped the places of the rows to leave out, once {@link #totalsIn} has found them; null to look for totals */
    SheetReader(Grid grid, ReadSettings settings, Names names, @Nullable BitSet skipped) throws IOException {
        this.grid = grid;
        this.rows = new FilledRows(grid);
        this.names = names;
        this.told = settings.rows();
        this.skipped = requireNonNullElse(skipped, new BitSet());
        notes.addAll(grid.notes());
        try {
            head = TableHead.read(rows, grid.separator(), settings, notes::add);
            named = head.names().size();
            arrangement = arrange(named);
            head.requireDeclared(arrangement, settings.declared());
        } catch (IOException | RuntimeException e) {
            grid.close();
            throw e;
        }
        footer = new Footer(rows, named, grid.separator() != null, head.sample());
        secondHeader = new SecondHeader(head);
        boolean kept =
                settings.totals() == null ? Objects.equals(told.footer(), 0) : settings.totals() == TotalRows.KEEP;
        totals = kept || skipped != null ? null : new Totals(named);
        if (named > 0 && settings.model() == null) {
            noteLacking();
        }
        if (!this.skipped.isEmpty()) {
            notes.add("Rows of totals were left out, as --totals says: " + this.skipped.cardinality() + ".");
        }
    }

    /** Goes through a grid to find its totals, since only the rows after a row may show that it is one. */
    static BitSet totalsIn(Grid grid, ReadSettings settings, Names names) throws IOException {
        try (SheetReader reader = new SheetReader(grid, settings, names, null)) {
            while (reader.nextRow() != null) {
                reader.read++;
            }
            return Objects.requireNonNull(reader.totals).finish().rows();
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

    private Arrangement arrange(int width) {
        arranged = width;
        return names.arrange(IntStream.range(0, width).mapToObj(head::name).toList());
    }

    @Override
    public @Nullable Cells next() throws IOException {
        for (Cells row = nextRow(); row != null; row = nextRow()) {
            if (!isSkipped(read++)) {
                return fit(row);
            }
        }
        refuseTotalsAndRemarks();
        return null;
    }

    private boolean isSkipped(long place) {
        return place < skipped.length() && skipped.get((int) place);
    }

    /** The next row between the header and the footer. */
    private @Nullable Cells nextRow() throws IOException {
        while (!ended) {
            int toldFooter = requireNonNullElse(told.footer(), 0);
            if (toldFooter > 0 && rows.peek(toldFooter) == null) {
                leaveOutTheRest(rows.next(), toldFooter, ", as --footer-rows says.");
                break;
            }
            Cells row = rows.next();
            if (row == null) {
                break;
            }
            passed++;
            if (row.line() < requireNonNullElse(told.firstData(), 0) || repeatsHeader(row) || underlinesHeader(row)) {
                continue;
            }
            if (head.mayRepeatTitle(row)) {
                row = row.copy();
                if (isAboveRepeatedHeader()) {
                    continue;
                }
            }
            if (told.footer() == null && footer.mayStartWith(row)) {
                row = row.copy();
                Footer.Kind kind = footer.of(row);
                if (kind == Footer.Kind.CERTAIN) {
                    passed--;
                    leaveOutTheRest(row, footer.length(), ", as a footer.");
                    break;
                } else if (kind == Footer.Kind.SHORT) {
                    shortFooter = Math.max(shortFooter, footer.length());
                } else if (kind == Footer.Kind.LIKELY && likelyFooter == 0 && !isSkipped(read)) {
                    likelyFooter = footer.length();
                    likelyFootersLine = row.line();
                }
            }
            if (!Objects.equals(told.footer(), 0) && !isSkipped(read)) {
                secondHeader.see(row, passed - 1, rows.wasAfterGap());
            }
            if (totals != null) {
                totals.see(row, grid.separator() != null && row.width() < named);
            }
            return row;
        }
        return null;
    }

    private void leaveOutTheRest(@Nullable Cells first, int count, String why) {
        ended = true;
        leftOutBelow = count;
        if (first != null) {
            notes.add("What stands from line " + first.line() + " on was left out" + why);
        }
    }

    /** Names the options that give the table without them. */
    private void refuseTotalsAndRemarks() {
        Totals.Found found = totals == null ? null : totals.finish();
        if (found != null && !found.rows().isEmpty()) {
            BitSet places = found.rows();
            int count = places.cardinality();
            boolean atTheEnd = places.length() == read;
            throw new BadInput(
                    found.firstLine(),
                    "it looks like a total, not like data. "
                            + (atTheEnd && places.nextSetBit(0) == read - count
                                    ? "Leave it out with --footer-rows " + (count + leftOutBelow)
                                    : "Leave out all totals with --totals skip"
                                            + (likelyFooter > 0 && !atTheEnd ? " --footer-rows " + likelyFooter : ""))
                            + ", or load it with --totals keep");
        }
        SecondHeader.Found second = secondHeader.found().orElse(null);
        if (second != null && passed - second.start() > Math.max(1, shortFooter)) {
            throw new BadInput(
                    second.line(),
                    ("it looks like the header of a second table. Load the first table with --footer-rows %s, the second"
                                    + " with --header-row %s, or every row as data with --footer-rows 0")
                            .formatted(Math.max(passed - second.start() + leftOutBelow, likelyFooter), second.line()));
        } else if (likelyFooter > 0) {
            throw new BadInput(
                    likelyFootersLine,
                    "it looks like a remark below the table, not like data. Leave it out with --footer-rows "
                            + likelyFooter + ", or load it with --footer-rows 0");
        }
    }

    private Cells fit(Cells row) {
        String separator = grid.separator();
        int span = RowPatterns.span(row);
        if (separator != null && !head.holds(row.width(), span)) {
            String text = IntStream.range(0, row.width())
                    .mapToObj(i -> row.slot(i) < 0
                            ? ""
                            : row.token(i) == Token.QUOTED
                                    ? '"' + row.text(i).replace("\"", "\"\"") + '"'
                                    : row.text(i))
                    .collect(joining(separator));
            return row.fail(
                    "The row has %s fields, and the header %s.".formatted(row.width(), named)
                            + (shortFooter > 0
                                    ? " If it belongs to a footer, give --footer-rows " + shortFooter + "."
                                    : ""),
                    text.getBytes(UTF_8));
        }
        if (span > arranged) {
            // Cells are where they are, with a name above them or not.
            arrangement = arrange(span);
        }
        row.resize(arranged);
        return arrangement.apply(row);
    }

    /** A printed report repeats its title and its header on each page. */
    private boolean isAboveRepeatedHeader() throws IOException {
        for (int ahead = 0; ahead < Header.SAMPLE_ROWS; ahead++) {
            FilledRows.Row below = rows.peek(ahead);
            if (below == null || !head.mayRepeatTitle(below.cells())) {
                return below != null && head.isRepeatedBy(below.cells());
            }
        }
        return false;
    }

    /** SQL clients rule a line below the names. */
    private boolean underlinesHeader(Cells row) {
        boolean ruled = passed == 1
                && told.firstData() == null
                && named > 1
                && RowPatterns.texts(row).allMatch(text -> text.matches("-+"))
                && RowPatterns.texts(row).anyMatch(text -> text.length() > 3);
        if (ruled) {
            notes.add("Line " + row.line() + " underlines the header, and was left out.");
        }
        return ruled;
    }

    /** Files that were joined end to end have it several times. */
    private boolean repeatsHeader(Cells row) {
        if (!head.isRepeatedBy(row)) {
            return false;
        }
        secondHeader.seeRepeatedHeader(row.line(), passed - 1);
        if (notes.size() < 3) {
            notes.add("Line " + row.line() + " repeats the header, and was left out.");
        }
        return true;
    }

    @Override
    public List<String> notes() {
        return rows.passedNulls(named)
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
