package dev.landfall.files.source;

import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.apache.commons.io.input.ObservableInputStream;

/** Tells whether bytes have changed, at the speed of reading them: two CRCs, which the processor computes. */
final class Checksum extends ObservableInputStream.Observer {

    private final CRC32 one = new CRC32();
    private final CRC32C other = new CRC32C();
    private final Consumer<String> atEnd;

    private Checksum(Consumer<String> atEnd) {
        this.atEnd = atEnd;
    }

    /** The same bytes, whose checksum is handed over if they are read to their end. */
    static InputStream of(InputStream bytes, Consumer<String> atEnd) {
        return new ObservableInputStream(bytes, new Checksum(atEnd));
    }

    static String of(InputStream bytes) throws IOException {
        Checksum sum = new Checksum(unused -> {});
        try (bytes) {
            byte[] buffer = new byte[1 << 16];
            for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
                sum.data(buffer, 0, count);
            }
        }
        return sum.text();
    }

    static String of(byte[] bytes, int length) {
        Checksum sum = new Checksum(unused -> {});
        sum.data(bytes, 0, length);
        return sum.text();
    }

    @Override
    public void data(int value) {
        one.update(value);
        other.update(value);
    }

    @Override
    public void data(byte[] bytes, int from, int length) {
        one.update(bytes, from, length);
        other.update(bytes, from, length);
    }

    /** The stream throws it as it is. Thrown from here, it would come wrapped in a list. */
    @Override
    public void error(IOException failure) {}

    @Override
    public void finished() {
        atEnd.accept(text());
    }

    private String text() {
        return HexFormat.of().toHexDigits(one.getValue() << Integer.SIZE | other.getValue());
    }
}
