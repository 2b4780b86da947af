package dev.landfall.writer.postgres;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.writer.TabSeparated;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/**
 * Writes packed rows into a COPY, in its binary or its text format. {@link CopyLoad} calls {@code begin}, {@code write}
 * and {@code end} for each attempt.
 */
sealed interface CopyFormat {
    /**
     * Returns the binary format, unless a column has a type whose binary form only the server knows.
     *
     * @param firstPosition the number to add to each row's position to make one more column, or null for no such column
     */
    static CopyFormat of(TableSchema written, @Nullable Long firstPosition) {
        boolean text =
                written.columns().stream().anyMatch(column -> column.type().kind() == TypeKind.NATIVE);
        return text ? new Text(firstPosition) : new Binary(firstPosition);
    }

    String name();

    default void begin(CopyIn copy) throws SQLException {}

    void write(CopyIn copy, RowBatch batch, int from, int to) throws SQLException;

    default void end(CopyIn copy) throws SQLException {}

    /** Packed rows are this format's tuples already. */
    record Binary(@Nullable Long firstPosition) implements CopyFormat {
        private static final byte[] HEADER = HexFormat.of().parseHex("5047434f50590aff0d0a00" + "0000000000000000");
        private static final byte[] TRAILER = {-1, -1};

        @Override
        public String name() {
            return "binary";
        }

        @Override
        public void begin(CopyIn copy) throws SQLException {
            copy.writeToCopy(HEADER, 0, HEADER.length);
        }

        @Override
        public void write(CopyIn copy, RowBatch batch, int from, int to) throws SQLException {
            int length = batch.offset(to) - batch.offset(from);
            if (firstPosition == null) {
                copy.writeToCopy(batch.data(), batch.offset(from), length);
                return;
            }
            ByteBuffer out = ByteBuffer.allocate(length + (to - from) * (Integer.BYTES + Long.BYTES));
            short fields = (short) (batch.schema().columns().size() + 1);
            for (int row = from; row < to; row++) {
                int start = batch.offset(row) + Short.BYTES;
                out.putShort(fields).put(batch.data(), start, batch.offset(row + 1) - start);
                out.putInt(Long.BYTES).putLong(firstPosition + batch.position(row));
            }
            copy.writeToCopy(out.array(), 0, out.position());
        }

        @Override
        public void end(CopyIn copy) throws SQLException {
            copy.writeToCopy(TRAILER, 0, TRAILER.length);
        }
    }

    /** One line a row, with tabs between the values' text forms. */
    record Text(@Nullable Long firstPosition) implements CopyFormat {
        @Override
        public String name() {
            return "text";
        }

        @Override
        public void write(CopyIn copy, RowBatch batch, int from, int to) throws SQLException {
            TabSeparated lines = new TabSeparated(batch.offset(to) - batch.offset(from));
            for (int row = from; row < to; row++) {
                Fields fields = new Fields(batch.data(), batch.offset(row));
                for (Column column : batch.schema().columns()) {
                    TypeKind kind = column.type().kind();
                    if (!fields.next()) {
                        lines.addNull();
                    } else if (kind.isPackedAsText()) {
                        lines.add(fields.data(), fields.offset(), fields.length());
                    } else {
                        lines.add(fields.text(column.type()));
                    }
                }
                if (firstPosition != null) {
                    lines.add(firstPosition + batch.position(row));
                }
                lines.endLine();
            }
            copy.writeToCopy(lines.data(), 0, lines.length());
        }
    }
}
