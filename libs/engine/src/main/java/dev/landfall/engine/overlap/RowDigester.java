package dev.landfall.engine.overlap;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.row.ByteSlice;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.CursorRange;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the digests of rows from the text forms of their values. One thread uses it. */
final class RowDigester {
    private static final int NULL_LENGTH = -1;

    private final MessageDigest sha = Digest.sha256();
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private final int[] columns;
    private final int[] key;
    private final int[] cursor;
    private final boolean ordered;

    /**
     * @param cursor the rows' column by which they are read, unless they lack it
     * @param ordered whether the source has said where its scans begin, in that column's ordinals
     */
    RowDigester(TableSchema rows, DigestLayout layout, @Nullable String cursor, boolean ordered) {
        this.columns = indexes(rows, layout.columns().keySet().stream());
        this.key = indexes(rows, layout.key().stream());
        this.cursor = indexes(rows, Stream.ofNullable(cursor));
        this.ordered = ordered;
    }

    private static int[] indexes(TableSchema rows, Stream<String> names) {
        return names.mapToInt(rows.columnNames()::indexOf)
                .filter(index -> index >= 0)
                .toArray();
    }

    long ordinal(RowCursor row) {
        if (cursor.length == 0 || row.isNull(cursor[0])) {
            return CursorRange.NO_VALUE;
        }
        return ordered ? CursorRange.ordinal(row, cursor[0]) : hash(row, cursor).getLong();
    }

    DigestEntry digest(RowCursor row) {
        ByteBuffer values = hash(row, columns);
        long high = values.getLong();
        return new DigestEntry(key.length == 0 ? high : hash(row, key).getLong(), high, values.getLong(), ordinal(row));
    }

    private ByteBuffer hash(RowCursor row, int[] indexes) {
        for (int column : indexes) {
            ByteSlice text = row.isNull(column) ? null : row.getUtf8(column);
            sha.update(
                    length.putInt(0, text == null ? NULL_LENGTH : text.length()).array());
            if (text != null) {
                sha.update(text.array(), text.offset(), text.length());
            }
        }
        return ByteBuffer.wrap(sha.digest());
    }
}
