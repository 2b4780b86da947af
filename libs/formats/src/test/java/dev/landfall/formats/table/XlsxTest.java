package dev.landfall.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

class XlsxTest {

    private static List<Input> workbook(Consumer<Workbook> filling) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Workbook workbook = new Workbook(bytes, "test", "1.0")) {
            filling.accept(workbook);
        }
        return List.of(Reading.input(Format.XLSX, bytes.toByteArray()));
    }

    private static void put(Worksheet sheet, int row, String... texts) {
        for (int i = 0; i < texts.length; i++) {
            sheet.value(row, i, texts[i]);
        }
    }

    @Test
    void cellsAreReadAsTheyAreShownBelowATitle() throws IOException {
        Reading.Table table = new Reading().read(workbook(workbook -> {
            Worksheet about = workbook.newWorksheet("About");
            put(about, 0, "Made by the shop");
            put(about, 1, "Ask it for more");
            Worksheet sheet = workbook.newWorksheet("Orders");
            put(sheet, 0, "Orders");
            put(sheet, 2, "code", "price", "day", "at", "zip", "paid");
            put(sheet, 3, "007");
            sheet.value(3, 1, new BigDecimal("1.1000000000000001"));
            sheet.value(3, 2, LocalDate.of(2026, 3, 4));
            sheet.style(3, 2).format("dd/mm/yyyy").set();
            sheet.value(3, 3, LocalDateTime.of(2026, 3, 4, 5, 6, 7));
            sheet.style(3, 3).format("yyyy-mm-dd hh:mm:ss").set();
            sheet.value(3, 4, 123);
            sheet.style(3, 4).format("00000").set();
            sheet.value(3, 5, true);
            put(sheet, 5, "8");
            sheet.value(5, 1, 2);
            sheet.style(5, 1).format("0.00 \"days\"").set();
        }));

        assertThat(table.columns())
                .containsExactly(
                        "code text", "price decimal", "day date", "at local_datetime", "zip text", "paid boolean");
        assertThat(table.rows())
                .containsExactly(
                        List.of("007", "1.1", "2026-03-04", "2026-03-04 05:06:07", "00123", "true"),
                        Arrays.asList("8", "2", null, null, null, null));
    }

    @Test
    void twoSheetsWithRowsNeedAChoice() throws IOException {
        List<Input> two = workbook(workbook -> Stream.of("North", "South").forEach(name -> {
            Worksheet sheet = workbook.newWorksheet(name);
            put(sheet, 0, "region");
            put(sheet, 1, name);
        }));

        assertThatThrownBy(() -> new Reading().read(two)).hasMessageContainingAll("North, South", "--sheet");
        assertThat(new Reading().with(it -> it.sheet = "south").read(two).column(0))
                .containsExactly("South");
    }

    @Test
    void aRowOfUnitsIsNotTakenForData() throws IOException {
        List<Input> units = workbook(workbook -> {
            Worksheet sheet = workbook.newWorksheet("S");
            put(sheet, 0, "price", "id");
            put(sheet, 1, "EUR");
            put(sheet, 2, "2.5", "1");
        });

        assertThatThrownBy(() -> new Reading().read(units)).hasMessageContaining("--header-row 1 --data-row 3");
    }

    @Test
    void aFormulaWithNoResultIsNotTakenForNull() throws IOException {
        List<Input> unsaved = workbook(workbook -> {
            Worksheet sheet = workbook.newWorksheet("S");
            put(sheet, 0, "n");
            sheet.formula(1, 0, "1+1");
        });

        assertThatThrownBy(() -> new Reading().read(unsaved))
                .hasMessageContaining("the formula in A2 has no stored result");
    }

    @Test
    void whatIsNoWorkbookIsSaidToBeNone() {
        assertThatThrownBy(() -> new Reading().read(Format.XLSX, "a,b\n"))
                .hasMessageContaining("no whole xlsx workbook");
    }

    @Test
    void formulasThatAreLeftToASpreadsheetAreNotTakenForNullOrZero() throws IOException {
        String asks = "<calcPr fullCalcOnLoad=\"1\"/>";
        for (String standIn : List.of("<v/>", "<v>0</v>")) {
            List<Input> written = formula(standIn, asks);
            assertThatThrownBy(() -> new Reading().read(written))
                    .hasMessageContaining("the formula in A2 has no stored result");
        }
        assertThat(new Reading().read(formula("<v>2</v>", asks)).column(0)).containsExactly("2");
        assertThat(new Reading().read(formula("<v>0</v>", "")).column(0)).containsExactly("0");
    }

    private static List<Input> formula(String result, String calculation) throws IOException {
        Input plain = workbook(workbook -> {
                    Worksheet sheet = workbook.newWorksheet("S");
                    put(sheet, 0, "n");
                    sheet.formula(1, 0, "1+1");
                })
                .get(0);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipFile from = ZipFile.builder()
                        .setSeekableByteChannel(new SeekableInMemoryByteChannel(
                                plain.opener().open().readAllBytes()))
                        .get();
                ZipOutputStream to = new ZipOutputStream(bytes)) {
            for (ZipArchiveEntry part : Collections.list(from.getEntries())) {
                to.putNextEntry(new ZipEntry(part.getName()));
                to.write(new String(from.getInputStream(part).readAllBytes(), UTF_8)
                        .replace("</f>", "</f>" + result)
                        .replace("</workbook>", calculation + "</workbook>")
                        .getBytes(UTF_8));
            }
        }
        return List.of(Reading.input(Format.XLSX, bytes.toByteArray()));
    }
}
