package dev.landfall.connector.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Packs text as one of the types that are kept in UTF-8. Not thread-safe. */
public final class Strings {
    private static final int LONG_CHARACTERS = 20;

    private final DataType type;
    private final byte[] digits = new byte[LONG_CHARACTERS];
    private byte[] padded = {};

    public Strings(DataType type) {
        this.type = type;
    }

    /** Whether the kind is a string with no syntax of its own. */
    public static boolean isPlain(TypeKind kind) {
        return kind == TypeKind.CHAR || kind == TypeKind.VARCHAR || kind == TypeKind.TEXT;
    }

    public void put(String text, PackedWriter out) {
        byte[] utf8 = encode(UTF_8, text);
        put(utf8, 0, utf8.length, out);
    }

    public void put(long number, PackedWriter out) {
        int first = digits.length;
        long rest = number;
        do {
            digits[--first] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        } while (rest != 0);
        if (number < 0) {
            digits[--first] = '-';
        }
        put(digits, first, digits.length - first, out);
    }

    public void put(byte[] utf8, int at, int length, PackedWriter out) {
        checkLength(type, utf8, at, length);
        if (type.kind() == TypeKind.JSONB) {
            out.putJsonb(utf8, at, length);
        } else if (type.kind() == TypeKind.CHAR) {
            putPadded(utf8, at, length, out);
        } else {
            out.putBytes(utf8, at, length);
        }
    }

    /** Puts text as a database prints it, where the spaces at the end of a CHAR are padding. */
    public static void putPrinted(DataType type, byte[] utf8, int at, int length, PackedWriter out) {
        if (type.kind() == TypeKind.CHAR) {
            new Strings(type).put(utf8, at, unpadded(utf8, at, length), out);
        } else if (type.kind() == TypeKind.JSONB) {
            out.putJsonb(utf8, at, length);
        } else {
            checkLength(type, utf8, at, length);
            out.putBytes(utf8, at, length);
        }
    }

    private void putPadded(byte[] utf8, int at, int length, PackedWriter out) {
        if (unpadded(utf8, at, length) < length) {
            throw new UnfitValueException("ends in a space, which would pass for padding");
        }
        int size = length + (type.bounded() ? type.size() - characters(utf8, at, length) : 0);
        if (padded.length < size) {
            padded = new byte[size];
        }
        System.arraycopy(utf8, at, padded, 0, length);
        Arrays.fill(padded, length, size, (byte) ' ');
        out.putBytes(padded, 0, size);
    }

    public static void checkLength(DataType type, byte[] utf8, int at, int length) {
        if (type.bounded() && length > type.size() && characters(utf8, at, length) > type.size()) {
            throw new UnfitValueException("has " + characters(utf8, at, length) + " characters");
        }
    }

    /** The length in bytes without trailing spaces. */
    public static int unpadded(byte[] utf8, int at, int length) {
        int kept = length;
        while (kept > 0 && utf8[at + kept - 1] == ' ') {
            kept--;
        }
        return kept;
    }

    public static String decode(Charset charset, byte[] data, int at, int length) {
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(data, at, length))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new UnfitValueException("is not text in " + charset);
        }
    }

    public static byte[] encode(Charset charset, String text) {
        byte[] encoded = text.getBytes(charset);
        // Reading it back also catches charsets that swap in a look-alike, as Shift_JIS does for the yen sign.
        if (!new String(encoded, charset).equals(text)) {
            throw new UnfitValueException("has a character that " + charset + " lacks");
        }
        return encoded;
    }

    private static int characters(byte[] utf8, int at, int length) {
        int count = 0;
        for (int i = at; i < at + length; i++) {
            count += (utf8[i] & 0xC0) == 0x80 ? 0 : 1;
        }
        return count;
    }
}
