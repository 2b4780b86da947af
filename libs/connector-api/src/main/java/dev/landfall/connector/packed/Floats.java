package dev.landfall.connector.packed;

import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import tools.jackson.core.io.NumberOutput;

/** Converts floats. Outside binary types, a float stands for the shortest text that reads back as it. */
public final class Floats {
    private static final int MAX_PRINTED_DIGITS = 19;
    private static final long EXACT_FLOAT32 = 1L << 24;
    private static final long EXACT_FLOAT64 = 1L << 53;
    private static final BigDecimal HALF = new BigDecimal("0.5");

    private Floats() {}

    public static double read(TypeKind kind, byte[] data, int at) {
        return kind == TypeKind.FLOAT32
                ? Float.intBitsToFloat(Packed.getInt(data, at))
                : Double.longBitsToDouble(Packed.getLong(data, at));
    }

    /** Java 17's own text is sometimes longer than it need be; Jackson's fast writer is always shortest. */
    public static String shortest(TypeKind kind, double value) {
        return kind == TypeKind.FLOAT32
                ? NumberOutput.toString((float) value, true)
                : NumberOutput.toString(value, true);
    }

    public static String plain(TypeKind kind, double value) {
        String text = shortest(kind, value);
        return Double.isFinite(value) ? Numeral.parse(text).plain(0) : text;
    }

    public static long toLong(TypeKind kind, double value) {
        if (!Double.isFinite(value)) {
            throw new UnfitValueException("is not finite");
        }
        if (value != Math.rint(value)) {
            throw new UnfitValueException("has a fraction");
        }
        return Math.abs(value) <= (double) exactUpTo(kind) ? (long) value : Integers.parse(plain(kind, value));
    }

    public static void putExactly(TypeKind kind, double value, PackedWriter out) {
        if (kind == TypeKind.FLOAT64) {
            out.putDouble(value);
        } else if ((float) value == value || Double.isNaN(value)) {
            out.putFloat((float) value);
        } else {
            throw loss((float) value);
        }
    }

    public static void put(TypeKind kind, long value, PackedWriter out) {
        if (value >= -exactUpTo(kind) && value <= exactUpTo(kind)) {
            putExactly(kind, (double) value, out);
        } else {
            put(kind, Long.toString(value), out);
        }
    }

    public static void put(TypeKind kind, String text, PackedWriter out) {
        putExactly(kind, parse(kind, text, false), out);
    }

    /** Also takes what Java and PostgreSQL print for a float, which for a few values is not the shortest text. */
    public static void putPrinted(TypeKind kind, String text, PackedWriter out) {
        putExactly(kind, parse(kind, text, true), out);
    }

    private static double parse(TypeKind kind, String text, boolean printed) {
        Double nonFinite = Numeral.nonFinite(text);
        if (nonFinite != null) {
            return nonFinite;
        }
        Numeral number = Numeral.parse(text);
        if (number.digits().length() > MAX_PRINTED_DIGITS) {
            throw new UnfitValueException("would be rounded");
        }
        double value = kind == TypeKind.FLOAT32 ? Float.parseFloat(text) : Double.parseDouble(text);
        if (Double.isInfinite(value)) {
            throw loss(value);
        }
        if (spells(number, shortest(kind, value))
                || (printed && (spells(number, javaText(kind, value)) || spells(number, postgresText(kind, value))))) {
            return value;
        }
        throw loss(value);
    }

    private static boolean spells(Numeral number, String text) {
        return number.sameValue(Numeral.parse(text));
    }

    private static String javaText(TypeKind kind, double value) {
        return kind == TypeKind.FLOAT32 ? Float.toString((float) value) : Double.toString(value);
    }

    /** PostgreSQL prints the fewest digits that lie strictly nearer to the float than to its neighbours. */
    private static String postgresText(TypeKind kind, double value) {
        BigDecimal exact = new BigDecimal(value);
        double gap = kind == TypeKind.FLOAT32 ? Math.ulp((float) value) : Math.ulp(value);
        BigDecimal reach = new BigDecimal(gap).multiply(HALF);
        for (int digits = 1; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            double read = kind == TypeKind.FLOAT32 ? rounded.floatValue() : rounded.doubleValue();
            if (read == value && rounded.subtract(exact).abs().compareTo(reach) < 0) {
                return rounded.toString();
            }
        }
    }

    private static long exactUpTo(TypeKind kind) {
        return kind == TypeKind.FLOAT32 ? EXACT_FLOAT32 : EXACT_FLOAT64;
    }

    private static UnfitValueException loss(double nearest) {
        return Double.isInfinite(nearest)
                ? UnfitValueException.outOfRange()
                : new UnfitValueException("would be rounded");
    }
}
