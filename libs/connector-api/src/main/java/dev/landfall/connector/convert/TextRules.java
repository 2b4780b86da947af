package dev.landfall.connector.convert;

import static dev.landfall.connector.convert.Conversion.rewrite;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.CalendarTime;
import dev.landfall.connector.packed.Floats;
import dev.landfall.connector.packed.Integers;
import dev.landfall.connector.packed.IsoDates;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.PackedWriter;
import dev.landfall.connector.packed.Strings;
import dev.landfall.connector.packed.ValueScanner;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.TypeKind.Family;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.function.BiConsumer;

/** The conversions to text and from it. */
final class TextRules {
    private final TypePair pair;
    private final DataType target;
    private final TypeKind from;
    private final TypeKind to;
    private final TimeRules times;

    TextRules(TypePair pair) {
        this.pair = pair;
        this.target = pair.target();
        this.from = pair.from();
        this.to = pair.to();
        this.times = new TimeRules(pair);
    }

    /** To any type that is packed as UTF-8. */
    Conversion toText() {
        if (from.isPackedAsText() && from != TypeKind.CHAR && to != TypeKind.CHAR && to != TypeKind.JSONB) {
            return pair.unlessHeld((data, at, length) -> Strings.checkLength(target, data, at, length));
        }
        if (from == TypeKind.CHAR && to == TypeKind.CHAR && !target.bounded()) {
            return Conversion.UNTOUCHED;
        }
        Strings strings = new Strings(target);
        if (from == TypeKind.CHAR) {
            return rewrite((data, at, length, out) -> strings.put(data, at, Strings.unpadded(data, at, length), out));
        }
        if (from.isPackedAsText() || from == TypeKind.JSONB) {
            int header = from == TypeKind.JSONB ? 1 : 0;
            return rewrite((data, at, length, out) -> strings.put(data, at + header, length - header, out));
        }
        if (from.family() == Family.LONG) {
            return rewrite((data, at, length, out) -> strings.put(Integers.read(data, at, length), out));
        }
        if (from == TypeKind.FLOAT32 || from == TypeKind.FLOAT64) {
            return rewrite(
                    (data, at, length, out) -> strings.put(Floats.shortest(from, Floats.read(from, data, at)), out));
        }
        if (from == TypeKind.BYTES) {
            Charset charset = pair.charset();
            return rewrite((data, at, length, out) -> strings.put(Strings.decode(charset, data, at, length), out));
        }
        DatePattern pattern = to == TypeKind.NATIVE ? null : pair.pattern(from);
        if (pattern != null) {
            boolean zoned = pattern.type().kind() == TypeKind.INSTANT;
            return rewrite((data, at, length, out) -> strings.put(pattern.format(times.read(data, at, zoned)), out));
        }
        if (from == TypeKind.INSTANT && to != TypeKind.NATIVE && pair.formats().hasZone()) {
            return rewrite((data, at, length, out) -> {
                CalendarTime shown = times.read(data, at, false);
                byte[] packed = ByteBuffer.allocate(Long.BYTES)
                        .putLong(
                                CalendarTime.isInfinite(shown.day())
                                        ? shown.day()
                                        : shown.day() * Packed.MICROS_PER_DAY + shown.micros())
                        .array();
                strings.put(ValueText.of(TypeKind.LOCAL_DATETIME, packed, 0, packed.length), out);
            });
        }
        return rewrite((data, at, length, out) -> strings.put(ValueText.of(from, data, at, length), out));
    }

    Conversion fromString() {
        if (to == TypeKind.JSON || to == TypeKind.JSONB) {
            return toText();
        }
        BiConsumer<String, PackedWriter> parser = stringParser();
        return rewrite((data, at, length, out) -> {
            int kept = from == TypeKind.CHAR ? Strings.unpadded(data, at, length) : length;
            parser.accept(Strings.decode(UTF_8, data, at, kept), out);
        });
    }

    private BiConsumer<String, PackedWriter> stringParser() {
        if (to == TypeKind.BYTES) {
            Charset charset = pair.charset();
            return (text, out) -> ValueScanner.putBytes(target, Strings.encode(charset, text), out);
        }
        DatePattern pattern = pair.pattern(to);
        if (pattern != null) {
            boolean zoned = pattern.type().kind() == TypeKind.INSTANT;
            return (text, out) -> times.put(pattern.parse(text), zoned, out);
        }
        BiConsumer<String, PackedWriter> strict = to.family() == Family.DATE
                        && to != TypeKind.TIME
                        && !pair.formats().clock().isUtc()
                ? (text, out) -> times.put(IsoDates.moment(text), IsoDates.hasOffset(text), out)
                : (text, out) -> ValueScanner.putStrictly(target, text, out);
        return pair.formats().isLoose() ? (text, out) -> strict.accept(LooseText.tidy(to, text), out) : strict;
    }
}
