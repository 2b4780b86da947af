package dev.landfall.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** DataX's transformers of text. They count from 0, and in UTF-16 as it does. */
final class DataxSteps {
    private DataxSteps() {}

    static Step substr(StepText text) {
        ColumnName column = text.column();
        int start = text.number("a start", 0);
        int length = text.number("a length", 0);
        return new Step.Change(
                text,
                column,
                Step.Effect.MAY_MERGE,
                field -> field.editing(field.noLonger(), value -> value.substring(start, end(value, start, length))));
    }

    static Step replace(StepText text) {
        ColumnName column = text.column();
        int start = text.number("a start", 0);
        int length = text.number("a length", 0);
        String with = text.text("a replacement");
        return new Step.Change(
                text,
                column,
                Step.Effect.OVERWRITES,
                field -> field.editing(Field.TEXT, value -> {
                    int end = end(value, start, length);
                    return value.substring(0, start) + with + value.substring(end);
                }));
    }

    private static int end(String value, int start, int length) {
        if (start > value.length()) {
            throw new IllegalArgumentException("The value ends before the start.");
        }
        return Math.min(start + length, value.length());
    }

    static Step pad(StepText text) {
        ColumnName column = text.column();
        boolean left = text.choice("a side", "l", "r").equalsIgnoreCase("l");
        int length = text.parsed("a length", Parsers.between(0, Steps.LONGEST_PAD));
        String fill = Steps.fill(text);
        return new Step.Change(
                text,
                column,
                Step.Effect.MAY_MERGE,
                field -> nullAsEmpty(field, Math.max(1, length), value -> {
                    int missing = length - value.length();
                    if (missing <= 0) {
                        return value.substring(0, length);
                    }
                    String padding = fill.repeat(missing / fill.length() + 1).substring(0, missing);
                    return left ? padding + value : value + padding;
                }));
    }

    static Step digest(StepText text) {
        ColumnName column = text.column();
        // DataX accepts these words in any case, and then knows them in only one.
        boolean md5 = text.choice("an algorithm", "md5", "sha1").equals("md5");
        boolean upper =
                text.choice("a letter case", "toUpperCase", "toLowerCase").equals("toUpperCase");
        HexFormat hex = upper ? HexFormat.of().withUpperCase() : HexFormat.of();
        return new Step.Change(text, column, Step.Effect.HASHES, field -> {
            try {
                MessageDigest digest = MessageDigest.getInstance(md5 ? "MD5" : "SHA-1");
                return nullAsEmpty(
                        field,
                        2 * digest.getDigestLength(),
                        value -> hex.formatHex(digest.digest(value.getBytes(UTF_8))));
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static Step.Typed nullAsEmpty(Field field, int length, UnaryOperator<String> edit) {
        Function<Value, String> text = field.text();
        return new Step.Typed(
                DataType.of(TypeKind.VARCHAR, length),
                value -> Field.encode(edit.apply(value == null ? "" : text.apply(value))));
    }
}
