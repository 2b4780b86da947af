package dev.landfall.reader.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.postgres.PostgresColumn;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Reads the text of a SQL_ASCII database as bytes, so that a value that is not UTF-8 costs only its own row. Not thread-safe. */
final class UncheckedText implements CopyCursor.Rows {
    private static final Set<TypeKind> TEXTS =
            EnumSet.of(TypeKind.CHAR, TypeKind.VARCHAR, TypeKind.TEXT, TypeKind.JSON, TypeKind.JSONB, TypeKind.NATIVE);

    private final List<PostgresColumn> columns;
    private final CharsetDecoder decoder = UTF_8.newDecoder();

    UncheckedText(List<PostgresColumn> columns) {
        this.columns = columns;
    }

    static boolean isText(PostgresColumn column) {
        return TEXTS.contains(column.model().type().kind());
    }

    /** The SQL for a text's bytes, which the server sends without looking at them. */
    static String bytesOf(String text) {
        return "convert_to(" + text + ", 'SQL_ASCII')";
    }

    @Override
    public void add(RowBatchBuilder batch, byte[] packed, int from, int length) {
        batch.beginRow();
        int at = from + Short.BYTES;
        for (PostgresColumn column : columns) {
            int size = Packed.getInt(packed, at);
            at += Integer.BYTES;
            if (size == Packed.NULL) {
                batch.putNull();
                continue;
            }
            if (isText(column) && !isUtf8(packed, at, size)) {
                batch.putUnreadable(
                        Arrays.copyOfRange(packed, at, at + size),
                        "The text is not UTF-8, and its database, whose encoding is SQL_ASCII, does not say what else it is.");
            } else if (column.model().type().kind() == TypeKind.JSONB) {
                batch.putJsonb(Arrays.copyOfRange(packed, at, at + size));
            } else {
                batch.putBytes(packed, at, size);
            }
            at += size;
        }
        batch.endRow();
    }

    private boolean isUtf8(byte[] bytes, int from, int length) {
        int ascii = 0;
        while (ascii < length && bytes[from + ascii] >= 0) {
            ascii++;
        }
        try {
            if (ascii < length) {
                decoder.decode(ByteBuffer.wrap(bytes, from + ascii, length - ascii));
            }
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }
}
