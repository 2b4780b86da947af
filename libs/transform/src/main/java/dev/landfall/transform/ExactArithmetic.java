package dev.landfall.transform;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.jexl3.JexlArithmetic;
import org.apache.commons.jexl3.JexlOperator;
import org.jspecify.annotations.Nullable;

/** Operators on exact decimals. NULL in a sum gives NULL, and is neither less nor more than anything. */
final class ExactArithmetic extends JexlArithmetic {
    private static final int MOST_DIGITS = 1000;
    private static final int MOST_DIGITS_OF_A_RESULT = 10_000;

    /** An operation that has no result. Its message quotes no value. */
    static final class Undefined extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        Undefined(String reason) {
            super(reason);
        }
    }

    ExactArithmetic() {
        super(false);
    }

    static BigDecimal parse(String text) {
        try {
            BigDecimal number = text.length() > MOST_DIGITS ? null : new BigDecimal(text.strip());
            if (number == null || Math.abs((long) number.scale()) > MOST_DIGITS) {
                throw new Undefined("A number has more than " + MOST_DIGITS + " digits.");
            }
            return number;
        } catch (NumberFormatException e) {
            throw new Undefined("A value is not a finite number.");
        }
    }

    static BigDecimal number(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        }
        throw new Undefined("A number is needed where there is text or a boolean. Use number().");
    }

    static String text(Object value) {
        if (value instanceof String || value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        throw new Undefined("A list is no value.");
    }

    private static @Nullable Object both(
            @Nullable Object left, @Nullable Object right, BinaryOperator<BigDecimal> operator) {
        BigDecimal result = left == null || right == null ? null : operator.apply(number(left), number(right));
        // Each quotient in a divisor has four times the digits of the last.
        if (result != null && Math.max(result.precision(), Math.abs(result.scale())) > MOST_DIGITS_OF_A_RESULT) {
            throw new Undefined("A result has more than " + MOST_DIGITS_OF_A_RESULT + " digits. Use round().");
        }
        return result;
    }

    private static BigDecimal divisor(BigDecimal number) {
        if (number.signum() == 0) {
            throw new Undefined("A number is divided by zero.");
        }
        return number;
    }

    @Override
    protected JexlArithmetic createWithOptions(boolean strict, MathContext context, int scale) {
        return this;
    }

    @Override
    public @Nullable Object add(@Nullable Object left, @Nullable Object right) {
        return left != null && right != null && (left instanceof String || right instanceof String)
                ? text(left) + text(right)
                : both(left, right, BigDecimal::add);
    }

    @Override
    public @Nullable Object subtract(@Nullable Object left, @Nullable Object right) {
        return both(left, right, BigDecimal::subtract);
    }

    @Override
    public @Nullable Object multiply(@Nullable Object left, @Nullable Object right) {
        return both(left, right, BigDecimal::multiply);
    }

    /** A quotient that ends has room to, and one that does not gets at least 34 digits. */
    @Override
    public @Nullable Object divide(@Nullable Object left, @Nullable Object right) {
        return both(
                left,
                right,
                (a, b) -> a.divide(
                        divisor(b),
                        new MathContext(Math.max(34, a.precision() + 4 * b.precision()), RoundingMode.HALF_EVEN)));
    }

    @Override
    public @Nullable Object mod(@Nullable Object left, @Nullable Object right) {
        return both(left, right, (a, b) -> a.remainder(divisor(b)));
    }

    @Override
    public @Nullable Object negate(@Nullable Object value) {
        return value == null ? null : number(value).negate();
    }

    @Override
    protected int compare(Object left, Object right, JexlOperator operator) {
        if (!left.getClass().equals(right.getClass())) {
            throw new Undefined("Values of two kinds are compared. Use number() or text().");
        }
        return left instanceof BigDecimal number
                ? number.compareTo(number(right))
                : TextOrder.compare(text(left), text(right));
    }

    @Override
    public boolean equals(@Nullable Object left, @Nullable Object right) {
        return (left == null || right == null)
                ? Objects.equals(left, right)
                : compare(left, right, JexlOperator.EQ) == 0;
    }

    @Override
    public boolean lessThan(@Nullable Object left, @Nullable Object right) {
        return left != null && right != null && compare(left, right, JexlOperator.LT) < 0;
    }

    @Override
    public boolean lessThanOrEqual(@Nullable Object left, @Nullable Object right) {
        return left != null && right != null && compare(left, right, JexlOperator.LTE) <= 0;
    }

    @Override
    public boolean greaterThan(@Nullable Object left, @Nullable Object right) {
        return left != null && right != null && compare(left, right, JexlOperator.GT) > 0;
    }

    @Override
    public boolean greaterThanOrEqual(@Nullable Object left, @Nullable Object right) {
        return left != null && right != null && compare(left, right, JexlOperator.GTE) >= 0;
    }

    /** Whether a value is in a list, or matches a regular expression. */
    @Override
    public Boolean contains(@Nullable Object container, @Nullable Object value) {
        if (container != null && container.getClass().isArray()) {
            return IntStream.range(0, Array.getLength(container)).anyMatch(i -> equals(Array.get(container, i), value));
        }
        return container != null
                && value != null
                && (container instanceof Pattern pattern ? pattern : Pattern.compile(text(container)))
                        .matcher(new BoundedText(text(value)))
                        .matches();
    }
}
