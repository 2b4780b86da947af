package dev.landfall.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** Writes rows as a workbook. When a sheet is full the rows go on in the next one, below the same header. */
public final class XlsxRowWriter implements RowFileWriter {
    private static final int CELL_CHARACTERS = 32_767;

    private final List<Column> columns;
    private final int sheetRows;
    private final CountingOutputStream out;
    private final Workbook workbook;
    private Worksheet sheet;
    private int sheets;
    private int nextRow;

    public XlsxRowWriter(TableSchema schema, OutputStream out) {
        this(schema, out, Worksheet.MAX_ROWS);
    }

    XlsxRowWriter(TableSchema schema, OutputStream out, int sheetRows) {
        if (schema.columns().size() > Worksheet.MAX_COLS) {
            throw LandfallException.usage("%s has %d columns, but a sheet holds only %d. Choose another format."
                    .formatted(schema.path(), schema.columns().size(), Worksheet.MAX_COLS));
        }
        this.columns = schema.columns();
        this.sheetRows = sheetRows;
        this.out = new CountingOutputStream(CloseShieldOutputStream.wrap(out));
        this.workbook = new Workbook(this.out, "Landfall", null);
        this.sheet = newSheet();
    }

    /** Nested values become JSON. Other types are kept, since a value with no exact form in a cell is written as text. */
    public static DataType storedType(Column column) {
        return column.type().kind().isNested() ? DataType.of(TypeKind.JSON) : column.type();
    }

    private Worksheet newSheet() {
        Worksheet added = workbook.newWorksheet("Sheet" + ++sheets);
        added.freezePane(0, 1);
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            added.width(i, Math.min(60, Math.max(column.name().length() + 3, XlsxCells.width(column.type()))));
            XlsxCells.putText(added, 0, i, column.name());
            added.style(0, i).bold().set();
        }
        nextRow = 1;
        return added;
    }

    @Override
    public List<Reject> write(RowBatch rows) throws IOException {
        List<Reject> rejects = new ArrayList<>();
        for (RowCursor row = rows.cursor(); row.next(); ) {
            List<@Nullable String> texts = rows.texts(row.row());
            Reject unfit = check(row, texts);
            if (unfit == null) {
                writeRow(texts);
            } else {
                rejects.add(unfit);
            }
        }
        sheet.flush();
        return rejects;
    }

    private static @Nullable Reject check(RowCursor row, List<@Nullable String> texts) {
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i);
            if (text != null && text.length() > CELL_CHARACTERS) {
                return row.reject(
                        i,
                        "The value has %s characters, but a spreadsheet's cell holds only %s."
                                .formatted(text.length(), CELL_CHARACTERS));
            }
            // Decoding has put this character in the place of any bytes that are not UTF-8.
            if (text != null
                    && text.indexOf('\uFFFD') >= 0
                    && !Arrays.equals(text.getBytes(UTF_8), row.getUtf8(i).copy())) {
                return row.reject(i, "The text is not UTF-8.");
            }
        }
        return null;
    }

    private void writeRow(List<@Nullable String> texts) throws IOException {
        if (nextRow == sheetRows) {
            sheet.finish();
            sheet = newSheet();
        }
        boolean blank = true;
        for (int i = 0; i < columns.size(); i++) {
            String text = texts.get(i);
            if (text != null) {
                XlsxCells.put(sheet, nextRow, i, columns.get(i).type(), text);
                blank = false;
            }
        }
        if (blank) {
            // An empty cell with a format keeps a row of NULLs in the sheet.
            sheet.style(nextRow, 0).format("@").set();
        }
        nextRow++;
    }

    @Override
    public long size() {
        return out.getByteCount();
    }

    @Override
    public void finish() throws IOException {
        workbook.finish();
        out.flush();
    }

    /** The workbook holds nothing but memory, and closing it would finish the file. */
    @Override
    public void close() {}
}
