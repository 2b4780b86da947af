package dev.landfall.formats.write;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** Reads back what an {@link XlsxRowWriter} wrote, from all of its sheets. */
public final class WrittenXlsx implements WrittenRows {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final LocalDateTime DAY_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();
    private static final double MILLIS_PER_DAY = 86_400e3;

    private final List<Column> columns;
    private final ReadableWorkbook workbook;
    private final Iterator<Sheet> sheets;
    private Iterator<Row> rows = Collections.emptyIterator();

    /** A workbook is a zip file, which cannot be read as a stream. */
    public WrittenXlsx(TableSchema schema, Path file) throws IOException {
        this.columns = schema.columns();
        try {
            this.workbook = new ReadableWorkbook(file.toFile());
        } catch (ExcelReaderException e) {
            throw new IOException(e.getMessage(), e);
        }
        this.sheets = workbook.getSheets().iterator();
    }

    @Override
    public @Nullable List<@Nullable String> next() throws IOException {
        while (!rows.hasNext()) {
            if (!sheets.hasNext()) {
                return null;
            }
            rows = sheets.next().openStream().skip(1).iterator();
        }
        List<@Nullable String> values = new ArrayList<>();
        for (Cell cell : rows.next()) {
            TypeKind kind = values.size() < columns.size()
                    ? columns.get(values.size()).type().kind()
                    : TypeKind.TEXT;
            values.add(cell == null ? null : text(cell, kind));
        }
        return values;
    }

    private static @Nullable String text(Cell cell, TypeKind kind) {
        return switch (cell.getType()) {
            case EMPTY -> null;
            case NUMBER -> number(cell.asNumber(), kind);
            default ->
                ESCAPE.matcher(String.valueOf(cell.getValue()))
                        .replaceAll(found ->
                                Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(found.group(1)))));
        };
    }

    /** A date or a time is a number of days. */
    private static String number(BigDecimal number, TypeKind kind) {
        if (kind.family() != TypeKind.Family.DATE) {
            return kind == TypeKind.FLOAT32 ? Float.toString(number.floatValue()) : number.toPlainString();
        }
        LocalDateTime moment = DAY_ZERO.plus(Duration.ofMillis(Math.round(number.doubleValue() * MILLIS_PER_DAY)));
        String time = DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
        return switch (kind) {
            case DATE -> moment.toLocalDate().toString();
            case TIME -> time;
            default -> moment.toLocalDate() + " " + time + (kind == TypeKind.INSTANT ? "+00" : "");
        };
    }

    @Override
    public void close() throws IOException {
        workbook.close();
    }
}
