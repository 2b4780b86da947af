package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.RowImage;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Packs the log's values into what a query gives for them. What only the server can spell, it is asked. */
record Values(Database database, CapturedTable<MySqlLogSchema> table) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final Set<String> AS_THEY_ARE = Set.of("", "binary", "utf8", "utf8mb3", "utf8mb4");
    private static final Set<String> UNLIKE_ASCII = Set.of("ucs2", "utf16", "utf16le", "utf32", "swe7", "armscii8");
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    RowImage.Decoder decoder(Cell cell, Column column, String charset) {
        DataType type = column.type();
        return switch (cell.type()) {
            case Cell.TINY, Cell.SHORT, Cell.INT24, Cell.LONG, Cell.LONGLONG -> integer(column);
            case Cell.YEAR -> {
                int past = column.declaredType().equals("year(2)") ? 100 : Integer.MAX_VALUE;
                yield (data, at, length, out) ->
                        out.putShort((short) (data[at] == 0 ? 0 : (1900 + (data[at] & 0xFF)) % past));
            }
            case Cell.FLOAT -> (data, at, length, out) -> out.putInt((int) Numbers.littleEndian(data, at, length));
            case Cell.DOUBLE -> (data, at, length, out) -> out.putLong(Numbers.littleEndian(data, at, length));
            case Cell.DECIMAL ->
                (data, at, length, out) -> out.putDecimal(Numbers.decimal(data, at, type.size(), type.scale()));
            case Cell.DATE -> Times::putDate;
            case Cell.TIME -> Times::putDuration;
            case Cell.TIMESTAMP -> Times::putTimestamp;
            case Cell.DATETIME -> (data, at, length, out) -> Times.putDateTime(data, at, length, type.size(), out);
            case Cell.BIT ->
                (data, at, length, out) -> out.putBytes(
                        ByteBuffer.allocate(12)
                                .putInt(type.size())
                                .putLong(Numbers.bigEndian(data, at, length) << (Long.SIZE - type.size()))
                                .array(),
                        0,
                        Integer.BYTES + length);
            case Cell.ENUM, Cell.SET -> labels(column, cell.type() == Cell.SET, charset);
            case Cell.JSON -> BinaryJson::put;
            default -> string(column, charset);
        };
    }

    private static RowImage.Decoder integer(Column column) {
        boolean unsigned = column.declaredType().contains(" unsigned");
        TypeKind kind = column.type().kind();
        return (data, at, length, out) -> {
            int spare = unsigned ? 0 : Long.SIZE - 8 * length;
            long value = Numbers.littleEndian(data, at, length) << spare >> spare;
            switch (kind) {
                case INT16 -> out.putShort((short) value);
                case INT32 -> out.putInt((int) value);
                case INT64 -> out.putLong(value);
                default -> out.putDecimal(Long.toUnsignedString(value).getBytes(US_ASCII));
            }
        };
    }

    private RowImage.Decoder labels(Column column, boolean set, String charset) {
        List<String> labels = Definition.labels(column.declaredType());
        Map<Long, byte[]> spelt = new HashMap<>();
        LongFunction<byte[]> spell = number -> {
            String text = IntStream.range(0, labels.size())
                    .filter(i -> set ? (number >>> i & 1) == 1 : number == i + 1)
                    .mapToObj(labels::get)
                    .dropWhile(String::isEmpty)
                    .collect(joining(","));
            // The catalog has a question mark for each character past three bytes, and only a row can tell which.
            return (text.contains("?") && !charset.equals("utf8mb3")
                            ? asInRows(column, number).orElse(text)
                            : text)
                    .getBytes(UTF_8);
        };
        return (data, at, length, out) -> {
            long number = Numbers.littleEndian(data, at, length);
            if ((set ? Long.SIZE - Long.numberOfLeadingZeros(number) : number) > labels.size()) {
                table.refresh(column.name() + " has labels that the log has not told of");
                out.putUnreadable(Long.toUnsignedString(number).getBytes(US_ASCII), "The column has no such label.");
            } else {
                out.putBytes(spelt.computeIfAbsent(number, spell::apply));
            }
        };
    }

    private Optional<String> asInRows(Column column, long number) {
        String name = SQL.quote(column.name());
        Optional<String> found;
        try {
            found = database.call(session -> session.first(
                    "select %1$s from %2$s where cast(%1$s as unsigned) = %3$s limit 1"
                            .formatted(name, SQL.quote(table.path()), Long.toUnsignedString(number)),
                    row -> row.getString(1)));
        } catch (LandfallException e) {
            found = Optional.empty();
        }
        if (found.isEmpty()) {
            table.refresh("the catalog does not spell a label of " + column.name());
        }
        return found;
    }

    /** The log leaves off the padding of a value that has a fixed size. */
    private RowImage.Decoder string(Column column, String charset) {
        String type = Definition.typeName(column.declaredType());
        int size = switch (type) {
            case "binary" -> column.type().size();
            case "uuid", "inet6" -> 16;
            case "inet4" -> 4;
            default -> 0;
        };
        if (size > 0) {
            return (data, at, length, out) -> {
                byte[] value = new byte[size];
                System.arraycopy(data, at, value, 0, length);
                out.putBytes(
                        type.startsWith("inet")
                                ? ask("convert(cast(%s as %s) using utf8mb4)".formatted(hex(value), type))
                                : value);
            };
        } else if (AS_THEY_ARE.contains(charset)) {
            return (data, at, length, out) -> out.putBytes(data, at, length);
        }
        boolean likeAscii = !UNLIKE_ASCII.contains(charset);
        return (data, at, length, out) -> {
            if (likeAscii && isAscii(data, at, length)) {
                out.putBytes(data, at, length);
            } else if (charset.equals("latin1")) {
                out.putBytes(latin1(data, at, length));
            } else {
                putConverted(Arrays.copyOfRange(data, at, at + length), charset, out);
            }
        };
    }

    private static boolean isAscii(byte[] data, int at, int length) {
        for (int i = at; i < at + length; i++) {
            if (data[i] < 0) {
                return false;
            }
        }
        return true;
    }

    /** MySQL's is Windows's, with the five bytes that have no character there standing for themselves. */
    private static byte[] latin1(byte[] data, int at, int length) {
        char[] text = new String(data, at, length, WINDOWS_1252).toCharArray();
        for (int i = 0; i < length; i++) {
            text[i] = text[i] == '\uFFFD' ? (char) (data[at + i] & 0xFF) : text[i];
        }
        return new String(text).getBytes(UTF_8);
    }

    /** The server's tables of characters differ from the JVM's. It puts a question mark for what it cannot convert. */
    private void putConverted(byte[] stored, String charset, RowBatchBuilder out) {
        String query =
                ("select convert(v using utf8mb4), char_length(replace(convert(v using utf8mb4), '?', '')) = char_length(replace(v, '?', ''))"
                                + " from (select convert(_%1$s %2$s using %1$s) as v) stored_text")
                        .formatted(charset.replaceAll("\\W", ""), hex(stored));
        Optional<byte[]> text = database.call(session -> session.query(
                        query, row -> Optional.ofNullable(row.getBoolean(2) ? row.getBytes(1) : null))
                .get(0));
        text.ifPresentOrElse(
                out::putBytes,
                () -> out.putUnreadable(stored, "The text has bytes that its character set does not map to Unicode."));
    }

    private byte[] ask(String expression) {
        return database.call(session ->
                session.query("select " + expression, row -> row.getBytes(1)).get(0));
    }

    private static String hex(byte[] value) {
        return "x'" + HexFormat.of().formatHex(value) + "'";
    }
}
