package dev.landfall.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.ByteSlice;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCursor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the formats with a line for each row share. A row is gathered as UTF-8, so that a reject can be taken back. */
abstract sealed class LineWriter implements RowFileWriter permits CsvRowWriter, JsonLinesRowWriter {
    static final String NOT_UTF8 = "The text is not valid UTF-8.";

    private final OutputStream out;
    private final @Nullable Writer encoder;
    private byte[] pending = new byte[8192];
    private int end;
    private long written;

    LineWriter(OutputStream out, Charset charset) {
        this.out = out;
        this.encoder = charset.equals(UTF_8) ? null : new OutputStreamWriter(out, charset);
    }

    /** Appends the current row and its line's end, or else returns it as a reject. */
    abstract @Nullable Reject appendRow(RowCursor row);

    @Override
    public final List<Reject> write(RowBatch rows) throws IOException {
        List<Reject> rejects = new ArrayList<>();
        for (RowCursor row = rows.cursor(); row.next(); ) {
            int start = end;
            Reject reject = appendRow(row);
            if (reject != null) {
                end = start;
                rejects.add(reject);
            }
        }
        drain();
        return rejects;
    }

    private void drain() throws IOException {
        if (encoder == null) {
            out.write(pending, 0, end);
        } else {
            encoder.write(new String(pending, 0, end, UTF_8));
        }
        written += end;
        end = 0;
    }

    final void append(byte[] utf8, int from, int length) {
        reserve(length);
        System.arraycopy(utf8, from, pending, end, length);
        end += length;
    }

    final void append(byte[] utf8) {
        append(utf8, 0, utf8.length);
    }

    final void append(ByteSlice utf8) {
        append(utf8.array(), utf8.offset(), utf8.length());
    }

    final void append(QuickText text) {
        append(text.bytes(), 0, text.length());
    }

    final void append(String text) {
        append(text.getBytes(UTF_8));
    }

    final void appendAscii(char character) {
        reserve(1);
        pending[end++] = (byte) character;
    }

    private void reserve(int length) {
        if (length > pending.length - end) {
            int needed = Math.addExact(end, length);
            pending = Arrays.copyOf(pending, Math.addExact(needed, needed / 4));
        }
    }

    /** Whether each byte of a value is one that a table of all 256 allows. */
    static boolean hasOnly(boolean[] allowed, ByteSlice value) {
        byte[] bytes = value.array();
        for (int at = value.offset(), stop = at + value.length(); at < stop; at++) {
            if (!allowed[bytes[at] & 0xFF]) {
                return false;
            }
        }
        return true;
    }

    /** A value's text, or null if its bytes are not UTF-8. */
    static @Nullable String decode(ByteSlice value) {
        String text = new String(value.array(), value.offset(), value.length(), UTF_8);
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), value.copy()) ? text : null;
    }

    @Override
    public final long size() {
        return written + end;
    }

    @Override
    public final void finish() throws IOException {
        drain();
        (encoder == null ? out : encoder).flush();
    }

    @Override
    public final void close() {}
}
