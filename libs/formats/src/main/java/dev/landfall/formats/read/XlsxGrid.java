package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of a workbook. */
final class XlsxGrid implements Grid {

    /** A workbook's texts are kept in one part, which is held in memory. */
    private static final long MOST_TEXT_BYTES = 256 << 20;

    private static final Pattern CALCULATE_ON_LOAD = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");

    private final ReadableWorkbook workbook;
    private final Iterator<Row> rows;
    private final XlsxValues values;
    private final boolean uncalculated;
    private final Cells cells = new Cells();
    private final List<String> notes = new ArrayList<>();

    private XlsxGrid(ReadableWorkbook workbook, @Nullable String sheet, boolean uncalculated) throws IOException {
        this.uncalculated = uncalculated;
        this.workbook = workbook;
        this.rows = choose(workbook, sheet).openStream().iterator();
        this.values = new XlsxValues(workbook.isDate1904());
    }

    static XlsxGrid open(Metered bytes, @Nullable String sheet) throws IOException {
        // A zip file is read from its end. Once it is open, it needs no name.
        Path copy = Files.createTempFile("landfall", ".xlsx");
        try (bytes) {
            try (OutputStream out = Files.newOutputStream(copy)) {
                for (byte[] part = bytes.readNBytes(1 << 20); part.length > 0; part = bytes.readNBytes(1 << 20)) {
                    out.write(part);
                    bytes.passed();
                }
            }
            return read(copy, sheet);
        } finally {
            Files.delete(copy);
        }
    }

    private static XlsxGrid read(Path file, @Nullable String sheet) throws IOException {
        ReadableWorkbook workbook;
        try {
            checkSizes(file);
            workbook = new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true));
        } catch (IOException | ExcelReaderException | NullPointerException e) {
            throw new BadInput(
                    "it is no whole xlsx workbook. Save an .xls file, or one that has a password, as a plain .xlsx");
        }
        try {
            return new XlsxGrid(workbook, sheet, asksToBeCalculated(file));
        } catch (IOException | RuntimeException e) {
            workbook.close();
            throw e;
        }
    }

    private static boolean asksToBeCalculated(Path file) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            ZipArchiveEntry part = zip.getEntry("xl/workbook.xml");
            return part != null
                    && CALCULATE_ON_LOAD
                            .matcher(new String(zip.getInputStream(part).readNBytes(1 << 20), UTF_8))
                            .find();
        }
    }

    /** The sizes that a zip file states need not be true. */
    private static void checkSizes(Path file) throws IOException {
        long packed = Files.size(file);
        long unpacked = 0;
        byte[] buffer = new byte[1 << 16];
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                long before = unpacked;
                try (InputStream part = zip.getInputStream(entry)) {
                    for (int count = part.read(buffer); count >= 0; count = part.read(buffer)) {
                        unpacked += count;
                        Limits.checkExpansion(packed, unpacked);
                        if (unpacked - before > MOST_TEXT_BYTES
                                && !entry.getName().contains("worksheets/")) {
                            throw new BadInput("its texts take more than " + (MOST_TEXT_BYTES >> 20)
                                    + " MB, which is the limit. Save it as CSV");
                        }
                    }
                }
            }
        }
    }

    private Sheet choose(ReadableWorkbook workbook, @Nullable String wanted) throws IOException {
        List<Sheet> sheets = workbook.getSheets().toList();
        if (wanted != null) {
            return sheets.stream()
                    .filter(sheet -> sheet.getName().equalsIgnoreCase(wanted))
                    .findFirst()
                    .or(() -> sheets.stream()
                            .filter(sheet -> wanted.equals(Integer.toString(sheet.getIndex() + 1)))
                            .findFirst())
                    .orElseThrow(() -> new BadInput("--sheet " + wanted + " is none of its sheets: " + names(sheets)));
        }
        Map<Integer, List<Sheet>> byLooks = new TreeMap<>(Comparator.reverseOrder());
        for (Sheet sheet : sheets) {
            if (sheet.getVisibility() == SheetVisibility.VISIBLE) {
                byLooks.computeIfAbsent(tableLikeness(sheet), alike -> new ArrayList<>())
                        .add(sheet);
            }
        }
        byLooks.remove(0);
        List<Sheet> best = byLooks.values().stream().findFirst().orElse(List.of(workbook.getFirstSheet()));
        if (best.size() > 1) {
            throw new BadInput("several of its sheets have rows: " + names(best) + ". Choose one with --sheet");
        }
        if (byLooks.size() > 1) {
            notes.add("Only the sheet " + names(best) + " was read; --sheet names another.");
        }
        return best.get(0);
    }

    /** 0 for an empty sheet, 1 for a single column or row, which may be notes, and 2 for more. */
    private static int tableLikeness(Sheet sheet) throws IOException {
        try (Stream<Row> rows = sheet.openStream()) {
            List<Long> filled = rows.map(row -> row.stream()
                            .filter(cell -> cell != null && !cell.getText().isEmpty())
                            .count())
                    .filter(cells -> cells > 0)
                    .limit(50)
                    .toList();
            return filled.isEmpty() ? 0 : filled.size() > 1 && Collections.max(filled) > 1 ? 2 : 1;
        }
    }

    private static String names(List<Sheet> sheets) {
        return sheets.stream().map(Sheet::getName).collect(joining(", "));
    }

    @Override
    public @Nullable Cells next() {
        Row row;
        try {
            row = rows.hasNext() ? rows.next() : null;
        } catch (ExcelReaderException
                | IllegalStateException
                | IllegalArgumentException
                | IndexOutOfBoundsException e) {
            throw new BadInput("its sheet is damaged after row " + cells.line() + ": " + e.getMessage());
        }
        if (row == null) {
            if (uncalculated) {
                values.requireResults();
            }
            return null;
        }
        cells.begin(Math.max(row.getRowNum(), cells.line() + 1));
        row.forEach(cell -> values.add(cell, cells));
        return cells;
    }

    @Override
    public @Nullable String separator() {
        return null;
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public void close() throws IOException {
        workbook.close();
    }
}
