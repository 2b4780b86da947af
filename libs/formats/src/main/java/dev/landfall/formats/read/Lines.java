package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.formats.record.Cells;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Splits bytes into lines, and decodes each by itself, so that wrong bytes spoil only their own. */
final class Lines implements Closeable {

    private final BoundedReader meter;
    private final InputStream bytes;
    private final Charset charset;
    private final CharsetDecoder decoder;
    private byte[] buffer = new byte[1 << 16];
    private int filled;
    private int from;
    private int to;
    private int next;
    private long number;

    Lines(BoundedReader bytes, Charset charset) throws IOException {
        boolean wide = "\n\n".getBytes(charset).length > 2;
        this.meter = bytes;
        this.bytes = wide
                ? ReaderInputStream.builder()
                        .setReader(Readers.text(bytes, charset))
                        .setCharset(UTF_8)
                        .get()
                : bytes;
        this.charset = wide ? UTF_8 : charset;
        this.decoder = this.charset.newDecoder();
    }

    /** Moves to the next line, if there is one. */
    boolean advance() throws IOException {
        meter.passed();
        from = next;
        int at = from;
        while (true) {
            while (at < filled && buffer[at] != '\n') {
                at++;
            }
            if (at < filled) {
                break;
            }
            at -= from;
            if (!fill()) {
                if (at == 0) {
                    next = 0;
                    return false;
                }
                break;
            }
        }
        next = Math.min(at + 1, filled);
        to = at > from && buffer[at - 1] == '\r' ? at - 1 : at;
        number++;
        return true;
    }

    private boolean fill() throws IOException {
        filled -= from;
        if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, filled * 2);
        } else if (from > 0) {
            System.arraycopy(buffer, from, buffer, 0, filled);
        }
        from = 0;
        int count = bytes.read(buffer, filled, Math.min(1 << 16, buffer.length - filled));
        filled += Math.max(0, count);
        return count >= 0;
    }

    long number() {
        return number;
    }

    /** Null if the line is not text. */
    @Nullable
    String text() {
        try {
            String text =
                    decoder.decode(ByteBuffer.wrap(buffer, from, to - from)).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            return null;
        }
    }

    /** The line as a record that cannot be read. */
    Cells fault(String reason) {
        String text = text();
        return new Cells()
                .begin(number)
                .fail(
                        text == null
                                ? "The line is not text in " + charset + ". Name its encoding with --encoding."
                                : reason,
                        text == null ? Arrays.copyOfRange(buffer, from, to) : text.getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
