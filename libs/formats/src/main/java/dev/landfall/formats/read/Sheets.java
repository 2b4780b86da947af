package dev.landfall.formats.read;

import static java.util.stream.Collectors.joining;

import dev.landfall.formats.record.BadInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Chooses the sheet of a workbook that has its table. */
final class Sheets {

    /** A single column with more rows than this is a list, whatever it says. */
    private static final int LONGEST_NOTES = 100;

    private enum Content {
        TABLE,
        /** A single row, or a short column of sentences. */
        NOTES,
        NOTHING
    }

    private Sheets() {}

    static Sheet choose(ReadableWorkbook workbook, @Nullable String wanted, Consumer<String> notes) throws IOException {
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
        Map<Content, List<Sheet>> visible = new EnumMap<>(Content.class);
        List<Sheet> hiddenTables = new ArrayList<>();
        for (Sheet sheet : sheets) {
            Content content = sheets.size() == 1 ? Content.TABLE : content(sheet);
            if (sheet.getVisibility() != SheetVisibility.VISIBLE && content == Content.TABLE) {
                hiddenTables.add(sheet);
            } else if (sheet.getVisibility() == SheetVisibility.VISIBLE && content != Content.NOTHING) {
                visible.computeIfAbsent(content, alike -> new ArrayList<>()).add(sheet);
            }
        }
        if (!visible.containsKey(Content.TABLE) && !hiddenTables.isEmpty() && sheets.size() > 1) {
            throw new BadInput(
                    "only its hidden sheets have tables: " + names(hiddenTables) + ". Choose a sheet with --sheet");
        }
        List<Sheet> best = visible.values().stream().findFirst().orElse(List.of(workbook.getFirstSheet()));
        if (best.size() > 1) {
            throw new BadInput("several of its sheets have rows: " + names(best) + ". Choose one with --sheet");
        }
        if (sheets.size() > 1 && (visible.size() > 1 || !hiddenTables.isEmpty())) {
            notes.accept("Only the sheet " + names(best) + " was read; --sheet names another.");
        }
        return best.get(0);
    }

    /** Reads until the sheet has shown a table, or to its end. */
    private static Content content(Sheet sheet) throws IOException {
        int filledRows = 0;
        int values = 0;
        boolean wide = false;
        try (Stream<Row> rows = sheet.openStream()) {
            for (Iterator<Row> each = rows.iterator(); each.hasNext(); ) {
                List<String> texts = each.next().stream()
                        .flatMap(Stream::ofNullable)
                        .map(Cell::getText)
                        .filter(text -> !text.isEmpty())
                        .toList();
                if (!texts.isEmpty()) {
                    wide |= texts.size() > 1;
                    values += isValue(texts.get(0)) ? 1 : 0;
                    if (++filledRows > (wide ? 1 : LONGEST_NOTES)) {
                        return Content.TABLE;
                    }
                }
            }
        }
        return filledRows == 0
                ? Content.NOTHING
                : filledRows > 2 && values * 4 >= filledRows * 3 ? Content.TABLE : Content.NOTES;
    }

    /** A number, a code or a name, and no sentence. */
    private static boolean isValue(String text) {
        return text.strip().matches("[^\\s：，。]+( [^\\s：，。]+)?")
                && text.codePoints().filter(Character::isIdeographic).count() < 7;
    }

    private static String names(List<Sheet> sheets) {
        return sheets.stream().map(Sheet::getName).collect(joining(", "));
    }
}
