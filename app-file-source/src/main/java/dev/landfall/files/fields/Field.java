package dev.landfall.files.fields;

import dev.landfall.connector.convert.DatePattern;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column as {@code --field} declares it.
 *
 * @param format how its dates are written, if not in ISO 8601
 * @param argument the field's place from 1, the constant, or the least and the greatest with a comma between
 */
public record Field(Type type, @Nullable DatePattern format, Origin origin, String argument) {
    private static final Pattern FORM =
            Pattern.compile("(?s)(\\w+)(?:\\((.+?)\\))? (?:#([1-9]\\d{0,5})|=(.*)|random ([^,]+,[^,]+))");

    /** The six families of types. */
    public enum Type {
        STRING,
        LONG,
        DOUBLE,
        BOOLEAN,
        DATE,
        BYTES
    }

    /** Where the values come from. */
    public enum Origin {
        PLACE,
        CONSTANT,
        RANDOM
    }

    static Field parse(String typed) {
        Matcher parts = FORM.matcher(typed);
        if (!parts.matches()) {
            throw new IllegalArgumentException("a type, and then #PLACE, =VALUE or random LEAST,MOST");
        }
        Type type = Parsers.choice(Type.class).apply(parts.group(1));
        Origin origin =
                parts.group(3) != null ? Origin.PLACE : parts.group(4) != null ? Origin.CONSTANT : Origin.RANDOM;
        return new Field(
                type,
                type != Type.DATE || parts.group(2) == null ? null : format(parts.group(2)),
                origin,
                parts.group(origin == Origin.PLACE ? 3 : origin == Origin.CONSTANT ? 4 : 5));
    }

    /** Where something parts them, a month, a day or an hour may have one digit. */
    private static DatePattern format(String pattern) {
        try {
            return new DatePattern(pattern.replaceAll("(?<![A-Za-z])([MdHhms])\\1(?![A-Za-z])", "$1"));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("a date's format such as dd/MM/yyyy", e);
        }
    }

    public DataType dataType() {
        return DataType.of(
                switch (type) {
                    case STRING -> TypeKind.TEXT;
                    case LONG -> TypeKind.INT64;
                    case DOUBLE -> TypeKind.DECIMAL;
                    case BOOLEAN -> TypeKind.BOOLEAN;
                    case BYTES -> TypeKind.BYTES;
                    case DATE ->
                        format == null || format.type().kind() == TypeKind.DATE
                                ? TypeKind.LOCAL_DATETIME
                                : format.type().kind();
                });
    }
}
