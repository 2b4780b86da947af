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
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextRowWritersTest {
    private static final String ALPHABET = "'=+-@ \t\r\n\",;1.a(|!\\N#é\uFEFF\uFFFD";

    private static TableSchema table(TypeKind... kinds) {
        return new TableSchema(
                new TablePath("", "t"),
                IntStream.range(0, kinds.length)
                        .mapToObj(i -> Column.of("c" + i, DataType.of(kinds[i])))
                        .toList(),
                List.of(),
                null);
    }

    private static List<List<String>> randomRows(Random random, int columns) {
        return Stream.generate(() -> Stream.generate(() -> random.nextInt(9) == 0
                                ? null
                                : random.ints(random.nextInt(5), 0, ALPHABET.length())
                                        .mapToObj(at -> ALPHABET.substring(at, at + 1))
                                        .collect(Collectors.joining()))
                        .limit(columns)
                        .toList())
                .limit(10_000)
                .toList();
    }

    private static InputStream written(
            TableSchema table, List<List<String>> rows, Function<OutputStream, RowFileWriter> writers)
            throws IOException {
        RowBatchBuilder batch = new RowBatchBuilder(table);
        rows.forEach(batch::addRow);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RowFileWriter writer = writers.apply(bytes)) {
            assertThat(writer.write(batch.build())).isEmpty();
            writer.finish();
        }
        return new ByteArrayInputStream(bytes.toByteArray());
    }

    private static List<List<String>> all(WrittenRows file) throws IOException {
        try (file) {
            List<List<String>> rows = new ArrayList<>();
            for (List<String> row = file.next(); row != null; row = file.next()) {
                rows.add(row);
            }
            return rows;
        }
    }

    private static CsvStyle style(CsvStyle.Text text) {
        return new CsvStyle(',', "UTF-8", false, false, List.of(), "", text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ':', textBlock = """
            1 : ,   : UTF-8    : ''  : GUARDED
            3 : ,   : UTF-8    : \\N : GUARDED
            3 : '#' : UTF-16   : a   : EXACT
            2 : é   : GB18030  : ''  : GUARDED
            2 : 1   : UTF-8    : -   : EXACT
            """)
    void anyTextIsReadBackFromCsv(int columns, char separator, String encoding, String nullText, CsvStyle.Text text)
            throws IOException {
        TableSchema table = table(Collections.nCopies(columns, TypeKind.TEXT).toArray(TypeKind[]::new));
        CsvStyle style = new CsvStyle(separator, encoding, columns == 1, true, List.of(), nullText, text);
        List<List<String>> rows = randomRows(new Random(columns), columns);

        assertThat(all(new WrittenCsv(table, style, written(table, rows, out -> new CsvRowWriter(table, style, out)))))
                .isEqualTo(rows);
    }

    @Test
    void anyTextAndAnyJsonAreReadBackFromJsonLines() throws IOException {
        TableSchema table = table(TypeKind.TEXT, TypeKind.JSON, TypeKind.DECIMAL);
        List<List<String>> rows = new ArrayList<>();
        List<String> json = List.of("{\"a\": [1.10, {}]}", "\"s\\u00e9\"", "12.50", "true", "[]");
        for (List<String> row : randomRows(new Random(1), 1)) {
            rows.add(Arrays.asList(
                    row.get(0), json.get(rows.size() % json.size()), rows.size() % 2 == 0 ? "NaN" : "-1.500"));
        }

        assertThat(all(new WrittenJsonLines(table, written(table, rows, out -> new JsonLinesRowWriter(table, out)))))
                .isEqualTo(rows);
    }

    @Test
    void noTextStartsAFormulaAndTheDocumentedRuleGivesItBack() throws IOException {
        TableSchema table = table(TypeKind.TEXT);
        List<List<String>> rows = randomRows(new Random(1), 1).stream()
                .filter(row -> row.get(0) != null)
                .toList();
        InputStream file = written(table, rows, out -> new CsvRowWriter(table, style(CsvStyle.Text.GUARDED), out));
        List<String> cells = all(new WrittenCsv(table, style(CsvStyle.Text.EXACT), file)).stream()
                .map(row -> row.get(0))
                .toList();

        assertThat(cells).noneMatch(cell -> cell.matches("(?s) *([=\t\r]|[-+@].*[-=+@(|!\"';\t\r\n]).*"));
        assertThat(cells.stream().map(cell -> List.of(cell.replaceFirst("^'(?=[' ]*[=+\\-@\t\r\n])", ""))))
                .isEqualTo(rows);
    }

    @Test
    void aRejectedRowLeavesNothingInTheFile() throws IOException {
        TableSchema table = table(TypeKind.TEXT, TypeKind.TEXT);
        RowBatchBuilder rows = new RowBatchBuilder(table);
        rows.beginRow();
        rows.putString("=1");
        rows.putBytes(new byte[] {(byte) 0xC3});
        rows.endRow();
        rows.addRow(List.of("a", "b"));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CsvRowWriter writer = new CsvRowWriter(table, style(CsvStyle.Text.GUARDED), bytes);

        assertThat(writer.write(rows.build())).extracting(Reject::column).containsExactly("c1");
        assertThat(bytes.toString(UTF_8)).isEqualTo("a,b\n");
        assertThat(writer.guardedValues()).isZero();
    }

    @Test
    void integersAndDatesHaveTheirUsualText() throws IOException {
        TableSchema table = table(TypeKind.INT64, TypeKind.DATE, TypeKind.LOCAL_DATETIME, TypeKind.INSTANT);
        List<List<String>> rows = new ArrayList<>(List.of(
                List.of("-9223372036854775808", "infinity", "294276-12-31 23:59:59.999999", "-infinity"),
                List.of("9223372036854775807", "0001-12-31 BC", "0001-01-01 00:00:00", "9999-12-31 23:59:59.9+00")));
        Random random = new Random(1);
        RowBatchBuilder values = new RowBatchBuilder(table);
        for (int i = 0; i < 5000; i++) {
            Instant moment = Instant.ofEpochSecond(
                    random.nextLong(-70_000_000_000L, 260_000_000_000L),
                    random.nextInt(100) * (long) Math.pow(10, 3 + i % 5));
            LocalDateTime local = LocalDateTime.ofInstant(moment, ZoneOffset.UTC);
            values.addRow(List.of(random.nextLong() >> random.nextInt(64), local.toLocalDate(), local, moment));
            rows.add(values.buildSmall().texts(0));
        }
        CsvStyle style = style(CsvStyle.Text.GUARDED);

        assertThat(all(new WrittenCsv(table, style, written(table, rows, out -> new CsvRowWriter(table, style, out)))))
                .isEqualTo(rows);
        assertThat(all(new WrittenJsonLines(table, written(table, rows, out -> new JsonLinesRowWriter(table, out)))))
                .isEqualTo(rows);
    }
}
