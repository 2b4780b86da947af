package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.formats.record.BadInput;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;

/**
 * Any bytes are text in an encoding such as windows-1252, so no decoder objects when UTF-8 is read as that, and ü comes
 * out as Ã¼. Real text in such an encoding is all but never UTF-8 from end to end, so this refuses bytes that are.
 */
final class MislabelledUtf8 extends FilterInputStream {
    private final Charset charset;
    private boolean possible = true;
    private boolean beyondAscii;
    private int continuations;

    private MislabelledUtf8(InputStream bytes, Charset charset) {
        super(bytes);
        this.charset = charset;
    }

    static InputStream refused(InputStream bytes, Charset charset) {
        boolean takesAnyBytes =
                charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1 && !charset.equals(US_ASCII);
        return takesAnyBytes ? new MislabelledUtf8(bytes, charset) : bytes;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
        int count = super.read(into, from, length);
        for (int i = from; possible && i < from + count; i++) {
            see(into[i] & 0xff);
        }
        if (count < 0 && possible && beyondAscii && continuations == 0) {
            throw new BadInput(
                    "it is text in UTF-8, and would be garbled as " + charset + ". Give --encoding UTF-8 for it");
        }
        return count;
    }

    private void see(int value) {
        if (continuations > 0) {
            continuations--;
            possible = value >> 6 == 0b10;
        } else if (value >= 0x80) {
            beyondAscii = true;
            possible = value >= 0xc2 && value <= 0xf4;
            continuations = value >= 0xf0 ? 3 : value >= 0xe0 ? 2 : 1;
        }
    }
}
