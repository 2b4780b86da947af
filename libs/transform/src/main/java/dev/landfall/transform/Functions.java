package dev.landfall.transform;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an expression can call. Each gives NULL for NULL. */
public final class Functions {
    static final List<String> NAMES = List.of(
            "abs", "ceil", "floor", "length", "lower", "number", "part", "round", "substring", "text", "trim", "upper");

    Functions() {}

    public @Nullable Object lower(@Nullable Object value) {
        return ofText(value, text -> text.toLowerCase(Locale.ROOT));
    }

    public @Nullable Object upper(@Nullable Object value) {
        return ofText(value, text -> text.toUpperCase(Locale.ROOT));
    }

    public @Nullable Object trim(@Nullable Object value) {
        return ofText(value, String::strip);
    }

    public @Nullable Object length(@Nullable Object value) {
        return ofText(value, text -> BigDecimal.valueOf(Steps.length(text)));
    }

    public @Nullable Object text(@Nullable Object value) {
        return ofText(value, text -> text);
    }

    public @Nullable Object number(@Nullable Object value) {
        return ofText(value, ExactArithmetic::parse);
    }

    public @Nullable Object substring(@Nullable Object value, Object from, Object length) {
        return ofText(
                value,
                text -> Steps.cut(text, whole(from, 1, Integer.MAX_VALUE) - 1, whole(length, 0, Integer.MAX_VALUE)));
    }

    /** One of the parts that a separator makes, from 1; NULL past the last. */
    public @Nullable Object part(@Nullable Object value, Object separator, Object place) {
        String[] parts = value == null
                ? new String[0]
                : ExactArithmetic.text(value).split(Pattern.quote(ExactArithmetic.text(separator)), -1);
        int wanted = whole(place, 1, Integer.MAX_VALUE);
        return wanted <= parts.length ? parts[wanted - 1] : null;
    }

    public @Nullable Object abs(@Nullable Object value) {
        return value == null ? null : ExactArithmetic.number(value).abs();
    }

    public @Nullable Object round(@Nullable Object value) {
        return scaled(value, 0, RoundingMode.HALF_UP);
    }

    public @Nullable Object round(@Nullable Object value, Object digits) {
        return scaled(value, whole(digits, -1000, 1000), RoundingMode.HALF_UP);
    }

    public @Nullable Object floor(@Nullable Object value) {
        return scaled(value, 0, RoundingMode.FLOOR);
    }

    public @Nullable Object ceil(@Nullable Object value) {
        return scaled(value, 0, RoundingMode.CEILING);
    }

    private static @Nullable Object ofText(@Nullable Object value, Function<String, Object> function) {
        return value == null ? null : function.apply(ExactArithmetic.text(value));
    }

    private static @Nullable Object scaled(@Nullable Object value, int digits, RoundingMode mode) {
        return value == null ? null : ExactArithmetic.number(value).setScale(digits, mode);
    }

    private static int whole(Object value, int least, int most) {
        int number = ExactArithmetic.number(value).intValueExact();
        if (number < least || number > most) {
            throw new ExactArithmetic.Undefined("A function's place, length or count of digits is out of range.");
        }
        return number;
    }
}
