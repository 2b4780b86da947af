package dev.landfall.connector.packed;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A finite number as its significant digits times a power of ten. Unlike {@link BigDecimal}, it takes linear time for
 * any text, however long its digits or large its exponent.
 *
 * @param digits with no zero at either end; empty for zero
 * @param writtenScale how many digits the text had after the point, zeros included
 */
public record Numeral(boolean negative, String digits, long exponent, long writtenScale) {
    private static final Pattern FORM =
            Pattern.compile("([+-]?)(?=\\.?\\d)(\\d*+)(?:\\.(\\d*+))?(?:[eE]([+-]?)(\\d++))?");
    private static final long BEYOND_EVERY_TYPE = 1L << 40;

    public static Numeral parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new UnfitValueException("is not a number");
        }
        String fraction = requireNonNullElse(parts.group(3), "");
        String power = requireNonNullElse(parts.group(5), "");
        long shift = 0;
        for (int i = 0; i < power.length(); i++) {
            shift = Math.min(shift * 10 + power.charAt(i) - '0', BEYOND_EVERY_TYPE);
        }
        long scale = fraction.length() + ("-".equals(parts.group(4)) ? shift : -shift);
        String all = parts.group(2) + fraction;
        int first = 0;
        int end = all.length();
        while (first < end && all.charAt(first) == '0') {
            first++;
        }
        while (first < end && all.charAt(end - 1) == '0') {
            end--;
        }
        return first == end
                ? new Numeral(false, "", 0, scale)
                : new Numeral("-".equals(parts.group(1)), all.substring(first, end), all.length() - end - scale, scale);
    }

    /** NaN or an infinity, if the text names one. */
    public static @Nullable Double nonFinite(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    public boolean isZero() {
        return digits.isEmpty();
    }

    /** The digits before the point; negative where zeros follow it. */
    public long wholeDigits() {
        return digits.length() + exponent;
    }

    public boolean sameValue(Numeral other) {
        return negative == other.negative && exponent == other.exponent && digits.equals(other.digits);
    }

    /** As {@code [-]digits[.digits]}, with at least this many digits after the point. The caller bounds its size. */
    public String plain(int minScale) {
        int scale = (int) Math.max(minScale, -exponent);
        String unscaled = digits + "0".repeat((int) exponent + scale);
        StringBuilder text = new StringBuilder(negative ? "-" : "")
                .append("0".repeat(Math.max(0, scale + 1 - unscaled.length())))
                .append(unscaled);
        return (scale == 0 ? text : text.insert(text.length() - scale, '.')).toString();
    }
}
