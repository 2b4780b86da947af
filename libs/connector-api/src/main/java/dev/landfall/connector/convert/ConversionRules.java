package dev.landfall.connector.convert;

import static dev.landfall.connector.convert.Conversion.rewrite;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.packed.Bits;
import dev.landfall.connector.packed.Decimals;
import dev.landfall.connector.packed.Floats;
import dev.landfall.connector.packed.Integers;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.PackedWriter;
import dev.landfall.connector.packed.Strings;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.packed.ValueScanner;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.TypeKind.Family;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** The table of conversions: chooses the one for a column, or refuses its pair of types. */
final class ConversionRules {
    private static final int EWKB_FLAGS = 0xE0;
    private static final Pattern POSTGIS = Pattern.compile("(.*\\.)?(geometry|geography)(\\(.*\\))?");

    private final TypePair pair;
    private final DataType target;
    private final TypeKind from;
    private final TypeKind to;

    ConversionRules(TablePath table, Column column, DataType target, ColumnFormats formats) {
        this.pair = new TypePair(table, column, target, formats);
        this.target = target;
        this.from = pair.from();
        this.to = pair.to();
    }

    Conversion choose() {
        if (target.equals(pair.column().type())) {
            return Conversion.UNTOUCHED;
        }
        NestedRules nested = new NestedRules(pair);
        if (nested.apply()) {
            return nested.choose();
        }
        if (Strings.isPlain(to) || (to == TypeKind.NATIVE && from != TypeKind.BYTES)) {
            return new TextRules(pair).toText();
        }
        return switch (from) {
            case CHAR, VARCHAR, TEXT -> new TextRules(pair).fromString();
            case BOOLEAN, INT16, INT32, INT64 -> fromInteger();
            case DECIMAL -> fromDecimal();
            case FLOAT32, FLOAT64 -> fromFloat();
            case DATE, LOCAL_DATETIME, INSTANT -> new TimeRules(pair).fromCalendar();
            case TIME, INTERVAL -> new TimeRules(pair).fromSpan();
            case BITS -> fromBits();
            case BYTES, UUID -> fromBytes();
            case JSON, JSONB -> {
                pair.require(to == TypeKind.JSON || to == TypeKind.JSONB);
                yield new TextRules(pair).toText();
            }
            case NATIVE, ARRAY, STRUCT, MAP -> throw pair.refusal();
        };
    }

    private Conversion fromInteger() {
        pair.require(from != TypeKind.BOOLEAN || to.family() == Family.LONG || to == TypeKind.BITS);
        return switch (to) {
            case BOOLEAN -> rewrite((data, at, length, out) -> out.putBoolean(Integers.read(data, at, length) != 0));
            case INT16, INT32, INT64 ->
                rewrite((data, at, length, out) -> Integers.put(to, Integers.read(data, at, length), out));
            case DECIMAL -> {
                ByteBuffer scratch = Decimals.scratch();
                yield rewrite(
                        (data, at, length, out) -> Decimals.put(target, Integers.read(data, at, length), scratch, out));
            }
            case FLOAT32, FLOAT64 ->
                rewrite((data, at, length, out) -> Floats.put(to, Integers.read(data, at, length), out));
            case DATE, TIME, LOCAL_DATETIME, INSTANT -> new TimeRules(pair).fromEpochMillis();
            case BITS -> rewrite((data, at, length, out) -> Bits.put(target, Integers.read(data, at, length), out));
            default -> throw pair.refusal();
        };
    }

    private Conversion fromDecimal() {
        return switch (to) {
            case DECIMAL -> pair.unlessHeld((data, at, length) -> Decimals.check(target, data, at));
            case INT16, INT32, INT64 ->
                rewrite((data, at, length, out) -> Integers.put(to, Decimals.toLong(data, at), out));
            case FLOAT32, FLOAT64 ->
                rewrite((data, at, length, out) -> Floats.put(to, ValueText.of(from, data, at, length), out));
            default -> throw pair.refusal();
        };
    }

    private Conversion fromFloat() {
        return switch (to) {
            case FLOAT32, FLOAT64 ->
                rewrite((data, at, length, out) -> Floats.putExactly(to, Floats.read(from, data, at), out));
            case DECIMAL ->
                rewrite((data, at, length, out) ->
                        Decimals.put(target, Floats.plain(from, Floats.read(from, data, at)), out));
            case INT16, INT32, INT64 ->
                rewrite((data, at, length, out) ->
                        Integers.put(to, Floats.toLong(from, Floats.read(from, data, at)), out));
            default -> throw pair.refusal();
        };
    }

    private Conversion fromBits() {
        return switch (to) {
            case BITS -> pair.unlessHeld((data, at, length) -> Bits.checkCount(target, Packed.getInt(data, at)));
            case BOOLEAN, INT16, INT32, INT64 ->
                rewrite((data, at, length, out) -> Integers.put(to, Bits.toLong(data, at), out));
            default -> throw pair.refusal();
        };
    }

    private Conversion fromBytes() {
        if (to == TypeKind.NATIVE && POSTGIS.matcher(target.nativeName()).matches()) {
            return rewrite(ConversionRules::putEwkbAsText);
        }
        pair.require(to == TypeKind.BYTES || to == TypeKind.UUID);
        return pair.unlessHeld((data, at, length) -> ValueScanner.checkByteCount(target, length));
    }

    /**
     * PostGIS reads EWKB in hexadecimal. A 1 for little-endian comes first, then a type whose last byte has only flags.
     * MySQL's geometries start with an SRID instead, and PostGIS would take some of them for other shapes.
     */
    private static void putEwkbAsText(byte[] data, int at, int length, PackedWriter out) {
        if (length <= Integer.BYTES || data[at] != 1 || (data[at + Integer.BYTES] & ~EWKB_FLAGS & 0xFF) != 0) {
            throw new UnfitValueException("is not WKB or EWKB in little-endian order");
        }
        out.putBytes(
                HexFormat.of().withUpperCase().formatHex(data, at, at + length).getBytes(US_ASCII));
    }
}
