package dev.landfall.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.junit.jupiter.api.Test;

class XlsxRowWriterTest {
    private final ByteArrayOutputStream file = new ByteArrayOutputStream() {
        @Override
        public void close() {
            throw new AssertionError("The writer has closed its stream");
        }
    };

    private final List<Reject> rejects = new ArrayList<>();

    @Test
    void textStaysText() throws IOException {
        List<Cell> cells = write(TypeKind.TEXT, "=1+1", "007", " a\r\nb ", "😀<&>", "a\u0001b", "_x0041_");

        assertThat(cells).extracting(Cell::getType).containsOnly(CellType.STRING);
        assertThat(cells)
                .extracting(Cell::getText)
                .containsExactly("=1+1", "007", " a\r\nb ", "😀<&>", "a_x0001_b", "_x005F_x0041_");
        try (ZipFile zip = ZipFile.builder().setByteArray(file.toByteArray()).get()) {
            String sheet = new String(
                    zip.getInputStream(zip.getEntry("xl/worksheets/sheet1.xml")).readAllBytes(), UTF_8);
            assertThat(sheet)
                    .contains("xml:space=\"preserve\"> a")
                    .contains("<c r=\"A2\" s=")
                    .doesNotContain("<f>");
            assertThat(zip.getInputStream(zip.getEntry("xl/styles.xml")))
                    .asString(UTF_8)
                    .contains("formatCode=\"@\"");
        }
    }

    @Test
    void numbersThatASpreadsheetWouldRoundAreText() throws IOException {
        assertThat(write(
                        TypeKind.DECIMAL, "12.50", "-999999999999999", "1234567890123456", "0.1234567890123456", "NaN"))
                .map(cell -> cell.getType() + " " + cell.getRawValue())
                .containsExactly(
                        "NUMBER 12.50",
                        "NUMBER -999999999999999",
                        "STRING 1234567890123456",
                        "STRING 0.1234567890123456",
                        "STRING NaN");
        assertThat(write(TypeKind.FLOAT64, "0.30000000000000004", "-Infinity"))
                .map(cell -> cell.getType() + " " + cell.getRawValue())
                .containsExactly("NUMBER 0.30000000000000004", "STRING -Infinity");
    }

    @Test
    void timesAreRealWhereASpreadsheetKeepsThem() throws IOException {
        List<Cell> cells = write(
                TypeKind.INSTANT,
                "2026-01-31 23:59:59.999+00",
                "1900-03-01 00:00:00+00",
                "2026-01-31 12:00:00.000001+00",
                "1900-02-28 00:00:00+00",
                "infinity");

        assertThat(cells.subList(0, 2))
                .extracting(Cell::asDate)
                .containsExactly(
                        LocalDateTime.parse("2026-01-31T23:59:59.999"), LocalDateTime.parse("1900-03-01T00:00"));
        assertThat(cells.get(0).getDataFormatString()).isEqualTo("yyyy-mm-dd hh:mm:ss.000 \"UTC\"");
        assertThat(cells.subList(2, 5))
                .extracting(Cell::asString)
                .containsExactly("2026-01-31 12:00:00.000001+00", "1900-02-28 00:00:00+00", "infinity");
        assertThat(write(TypeKind.TIME, "06:00:00", "24:00:00"))
                .extracting(Cell::getRawValue)
                .containsExactly("0.25", "24:00:00");
    }

    @Test
    void aTextThatNoCellHoldsIsAReject() throws IOException {
        assertThat(write(TypeKind.TEXT, "x".repeat(32_767), "x".repeat(32_768), "y"))
                .hasSize(2);
        assertThat(rejects).singleElement().satisfies(reject -> {
            assertThat(reject.position()).isEqualTo(2);
            assertThat(reject.reason()).contains("32768 characters");
        });
    }

    @Test
    void rowsGoOnInTheNextSheet() throws IOException {
        assertThat(write(3, TypeKind.INT32, "1", "2", "3", "4", "5"))
                .map(sheet -> sheet.stream().map(Cell::getText).toList())
                .containsExactly(List.of("c", "1", "2"), List.of("c", "3", "4"), List.of("c", "5"));
    }

    private List<Cell> write(TypeKind kind, String... values) throws IOException {
        return write(100, kind, values).get(0).stream().skip(1).toList();
    }

    /** Writes one column, a row at a time, and returns each sheet's cells. */
    private List<List<Cell>> write(int sheetRows, TypeKind kind, String... values) throws IOException {
        TableSchema table =
                new TableSchema(new TablePath("", "t"), List.of(Column.of("c", DataType.of(kind))), List.of(), null);
        RowBatchBuilder rows = new RowBatchBuilder(table);
        file.reset();
        try (XlsxRowWriter writer = new XlsxRowWriter(table, file, sheetRows)) {
            for (String value : values) {
                rows.addRow(List.of(value));
                rejects.addAll(writer.write(rows.buildSmall()));
            }
            writer.finish();
        }
        List<List<Cell>> sheets = new ArrayList<>();
        try (ReadableWorkbook workbook =
                new ReadableWorkbook(new ByteArrayInputStream(file.toByteArray()), new ReadingOptions(true, true))) {
            for (Sheet sheet : workbook.getSheets().toList()) {
                sheets.add(sheet.read().stream()
                        .flatMap(row -> Stream.of(row.getCell(0)))
                        .toList());
            }
        }
        return sheets;
    }
}
