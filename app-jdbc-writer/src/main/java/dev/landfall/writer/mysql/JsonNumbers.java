package dev.landfall.writer.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.jdbc.mysql.MySqlDialect;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.databind.json.JsonMapper;

/**
 * Keeps the numbers of a value for MySQL's JSON type exact. The server's JSON parser makes a double of every number that is
 * not a 64-bit integer, and with 16 digits or an exponent often not the nearest one: 0.9999999999999999 becomes 1.0. Its SQL
 * parser is exact, so such numbers are put in again as constants, by JSON_REPLACE.
 */
final class JsonNumbers {
    private static final int EXACT_DIGITS = 15;
    private static final int DOUBLE_DIGITS = 17;
    private static final int LONG_DIGITS = 18;

    /** A path could not tell two members of one name apart. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonNumbers() {}

    /**
     * The further arguments of JSON_REPLACE for a document, each after a comma; empty if the server reads it exactly.
     *
     * @throws IllegalArgumentException with the reason, if the server cannot hold it
     */
    static String replacements(byte[] data, int at, int length) {
        if (!hasDoubtfulNumber(data, at, at + length)) {
            return "";
        }
        StringBuilder arguments = new StringBuilder();
        try (JsonParser parser = JSON.createParser(data, at, length)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric() && !isExact(parser)) {
                    arguments
                            .append(", ")
                            .append(MySqlDialect.INSTANCE.literal(path(parser.streamReadContext())))
                            .append(", ")
                            .append(constant(parser.getDecimalValue()));
                }
            }
        } catch (JacksonException | NumberFormatException e) {
            throw new IllegalArgumentException("is not valid JSON, or has a name twice in one object", e);
        }
        return arguments.toString();
    }

    /** A quick pass that spares most documents from being parsed. */
    private static boolean hasDoubtfulNumber(byte[] data, int from, int to) {
        int i = from;
        while (i < to) {
            int start = i++;
            if (data[start] == '"') {
                while (i < to && data[i] != '"') {
                    i += data[i] == '\\' ? 2 : 1;
                }
                i++;
            } else if (isDigit(data[start])) {
                int point = -1;
                for (; i < to && (isDigit(data[i]) || data[i] == '.'); i++) {
                    point = data[i] == '.' ? i : point;
                }
                boolean exponent = i < to && (data[i] == 'e' || data[i] == 'E');
                boolean padded = point >= 0 && i - point > 2 && data[i - 1] == '0';
                if (exponent || padded || i - start > (point < 0 ? LONG_DIGITS : EXACT_DIGITS)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    private static boolean isExact(JsonParser number) {
        if (number.currentToken() == JsonToken.VALUE_NUMBER_INT) {
            BigInteger whole = number.getBigIntegerValue();
            return whole.bitLength() <= (whole.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
        }
        byte[] text = number.getString().getBytes(US_ASCII);
        return !hasDoubtfulNumber(text, 0, text.length);
    }

    private static String path(TokenStreamContext place) {
        if (place.inRoot()) {
            return "$";
        }
        return path(place.getParent())
                + (place.inArray()
                        ? "[" + place.getCurrentIndex() + "]"
                        : "." + JSON.writeValueAsString(place.currentName()));
    }

    /** A DOUBLE if the server would spell one with these digits, and otherwise a DECIMAL, which also keeps the 0 of 9.50. */
    private static String constant(BigDecimal number) {
        BigDecimal digits = number.stripTrailingZeros();
        boolean padded = number.scale() > Math.max(digits.scale(), 1);
        boolean isDouble = isShortestOfDouble(digits);
        long scale = Math.max(number.scale(), 0);
        long precision = Math.max((long) number.precision() - number.scale(), 1) + scale;
        if ((padded || !isDouble) && scale <= StoredTypes.MAX_SCALE && precision <= StoredTypes.MAX_PRECISION) {
            return "cast(%s as decimal(%s,%s))".formatted(number.toPlainString(), precision, scale);
        } else if (isDouble) {
            return digits.unscaledValue() + "e" + -digits.scale();
        }
        throw new IllegalArgumentException("has a number with too many digits");
    }

    private static boolean isShortestOfDouble(BigDecimal digits) {
        int precision = digits.precision();
        double value = precision > DOUBLE_DIGITS ? Double.NaN : Double.parseDouble(digits.toString());
        if (!Double.isFinite(value)) {
            return false;
        }
        BigDecimal exact = new BigDecimal(value);
        return rounded(exact, precision).compareTo(digits) == 0
                && (precision == 1
                        || Double.parseDouble(rounded(exact, precision - 1).toString()) != value);
    }

    private static BigDecimal rounded(BigDecimal number, int digits) {
        return number.round(new MathContext(digits, RoundingMode.HALF_EVEN));
    }
}
