package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of a workbook. */
final class XlsxGrid implements Grid {

    /** A workbook's texts are kept in one part, which is held in memory. */
    private static final long MOST_TEXT_BYTES = 256 << 20;

    private static final Pattern CALCULATE_ON_LOAD = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");

    private static final Pattern STYLES =
            Pattern.compile("<(?=[^<>]*spreadsheetml\\.styles\\+xml)[^<>]*PartName=[\"']/?([^\"']+)");

    private final ReadableWorkbook workbook;
    private final Iterator<Row> rows;
    private final XlsxValues values;
    private final boolean uncalculated;
    private final Cells cells = new Cells();
    private final List<String> notes = new ArrayList<>();

    private XlsxGrid(ReadableWorkbook workbook, @Nullable String sheet, boolean uncalculated) throws IOException {
        this.uncalculated = uncalculated;
        this.workbook = workbook;
        this.rows = Sheets.choose(workbook, sheet, notes::add).openStream().iterator();
        this.values = new XlsxValues(workbook.isDate1904());
    }

    static XlsxGrid open(BoundedReader bytes, @Nullable String sheet) throws IOException {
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
            workbook = new ReadableWorkbook(file.toFile(), new ReadingOptions(hasStyles(file), true));
        } catch (IOException | ExcelReaderException | NullPointerException e) {
            throw new BadInput(
                    "it is no whole xlsx workbook. Save an .xls file, or one that has a password, as a plain .xlsx");
        }
        try {
            return new XlsxGrid(workbook, sheet, asksToBeCalculated(file));
        } catch (ExcelReaderException e) {
            workbook.close();
            throw new BadInput("its sheets cannot be read (" + e.getMessage()
                    + "). Open it in a spreadsheet, and save it as a plain .xlsx");
        } catch (IOException | RuntimeException e) {
            workbook.close();
            throw e;
        }
    }

    private static boolean asksToBeCalculated(Path file) throws IOException {
        return CALCULATE_ON_LOAD.matcher(start(file, "xl/workbook.xml")).find();
    }

    /** The part is optional, but the parser fails if it is asked for the formats of a workbook that has none. */
    private static boolean hasStyles(Path file) throws IOException {
        Matcher listed = STYLES.matcher(start(file, "[Content_Types].xml"));
        return !start(file, listed.find() ? listed.group(1) : "xl/styles.xml").isEmpty();
    }

    /** Empty if the workbook has no such part. */
    private static String start(Path file, String part) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                if (entry.getName().equalsIgnoreCase(part)) {
                    return new String(zip.getInputStream(entry).readNBytes(1 << 20), UTF_8);
                }
            }
            return "";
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
