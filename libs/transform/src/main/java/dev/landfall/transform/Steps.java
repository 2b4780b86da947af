package dev.landfall.transform;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.TypeNames;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Landfall's own steps. They count characters as Unicode does, and all but {@code default} leave NULL alone. */
final class Steps {
    static final int LONGEST_PAD = 1_000_000;

    private static final Map<String, Function<StepText, Step>> ALL = new TreeMap<>(Map.ofEntries(
            named("filter", text -> new Step.Filter(text, text.table(), new Expression(text))),
            named("compute", Steps::compute),
            named("substring", Steps::substring),
            named("pad", Steps::pad),
            named("replace", Steps::replace),
            named("trim", Steps::trim),
            named("hash", Steps::hash),
            named("mask", Steps::mask),
            named("cast", Steps::cast),
            named("default", Steps::byDefault),
            named("dx_substr", DataxSteps::substr),
            named("dx_pad", DataxSteps::pad),
            named("dx_replace", DataxSteps::replace),
            named("dx_digest", DataxSteps::digest),
            named("dx_filter", DataxFilter::of)));

    private Steps() {}

    private static Map.Entry<String, Function<StepText, Step>> named(String name, Function<StepText, Step> parser) {
        return Map.entry(name, parser);
    }

    static Step parse(String typed) {
        StepText text = new StepText(typed);
        Function<StepText, Step> parser = ALL.get(text.name());
        if (parser == null) {
            throw LandfallException.usage("%s has no step %s. It has: %s."
                    .formatted(TransformOptions.TRANSFORM, text.name(), String.join(", ", ALL.keySet())));
        }
        Step step = parser.apply(text);
        if (text.hasMore()) {
            throw text.wrong("it has too many arguments. Give each column a step of its own");
        }
        return step;
    }

    private static Step compute(StepText text) {
        ColumnName column = text.column();
        if (column.isPattern() || column.place() > 0 || column.name().isEmpty()) {
            throw text.wrong("its column needs a name");
        }
        return new Step.Compute(text, column.table(), column.name(), type(text), new Expression(text));
    }

    private static DataType type(StepText text) {
        try {
            return TypeNames.parse(text.text("a type"));
        } catch (IllegalArgumentException e) {
            throw text.wrong(String.valueOf(e.getMessage()));
        }
    }

    private static Step substring(StepText text) {
        ColumnName column = text.column();
        int from = text.number("the first character's place", 1);
        int length = text.hasMore() ? text.number("a length", 0) : Integer.MAX_VALUE;
        return new Step.Change(
                text,
                column,
                Step.Effect.MAY_MERGE,
                field -> field.editing(field.noLonger(), value -> cut(value, from - 1, length)));
    }

    static String cut(String value, int skipped, int length) {
        int all = length(value);
        int start = value.offsetByCodePoints(0, Math.min(skipped, all));
        return value.substring(start, value.offsetByCodePoints(start, Math.min(length, Math.max(0, all - skipped))));
    }

    static int length(String value) {
        return value.codePointCount(0, value.length());
    }

    private static Step pad(StepText text) {
        ColumnName column = text.column();
        boolean left = text.choice("a side", "left", "right").equalsIgnoreCase("left");
        int length = text.parsed("a length", Parsers.between(1, LONGEST_PAD));
        String fill = text.hasMore() ? fill(text) : " ";
        return new Step.Change(
                text,
                column,
                Step.Effect.MAY_MERGE,
                field -> field.editing(Field.TEXT, value -> {
                    int missing = Math.max(0, length - length(value));
                    String padding = cut(fill.repeat(missing / length(fill) + 1), 0, missing);
                    return left ? padding + value : value + padding;
                }));
    }

    static String fill(StepText text) {
        String fill = text.text("what to fill with");
        if (fill.isEmpty()) {
            throw text.wrong("it cannot fill with nothing");
        }
        return fill;
    }

    private static Step replace(StepText text) {
        ColumnName column = text.column();
        Pattern pattern = regex(text, text.text("a regular expression"));
        String with = text.text("a replacement");
        try {
            // The same groups in a pattern that matches anything show whether the replacement's are there.
            Pattern.compile("|" + pattern.pattern()).matcher("").replaceFirst(with);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw text.wrong(
                    "in the replacement, $1 stands for a group of the expression; write \\$ and \\\\ for the characters themselves");
        }
        return new Step.Change(
                text,
                column,
                Step.Effect.MAY_MERGE,
                field -> field.editing(
                        Field.TEXT,
                        value -> pattern.matcher(new BoundedText(value)).replaceAll(with)));
    }

    static Pattern regex(StepText text, String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw text.wrong("its regular expression is wrong: " + e.getDescription());
        }
    }

    private static Step trim(StepText text) {
        ColumnName column = text.column();
        UnaryOperator<String> trim = switch (text.hasMore()
                ? text.choice("a side", "left", "right", "both").toLowerCase(Locale.ROOT)
                : "both") {
            case "left" -> String::stripLeading;
            case "right" -> String::stripTrailing;
            default -> String::strip;
        };
        // So that trim(*) leaves numbers and dates what they are.
        return new Step.Change(
                text,
                column,
                Step.Effect.MAY_MERGE,
                field -> field.kind().isText() ? field.editing(field.noLonger(), trim) : null);
    }

    private static Step hash(StepText text) {
        ColumnName column = text.column();
        HashKey key =
                text.hasMore() ? HashKey.of(text.remainder("a key").strip().replaceFirst("^'(.*)'$", "$1")) : null;
        return new Step.Change(
                text,
                column,
                Step.Effect.HASHES,
                field -> {
                    UnaryOperator<byte[]> hasher = key == null ? Digest.sha256()::digest : key.hasher();
                    UnaryOperator<Value> content = field.to(
                            field.kind() == TypeKind.BYTES ? field.column().type() : Field.TEXT);
                    return new Step.Typed(
                            DataType.of(TypeKind.VARCHAR, 64),
                            value -> value == null
                                    ? null
                                    : Field.encode(HexFormat.of()
                                            .formatHex(hasher.apply(
                                                    content.apply(value).bytes()))));
                },
                key);
    }

    private static Step mask(StepText text) {
        ColumnName column = text.column();
        boolean keeps = text.hasMore();
        int first = keeps ? text.number("how many characters to keep at the start", 0) : 0;
        int last = keeps ? text.number("how many characters to keep at the end", 0) : 0;
        return new Step.Change(
                text,
                column,
                Step.Effect.MASKS,
                field -> field.editing(field.noLonger(), value -> {
                    int hidden = length(value) - first - last;
                    // A short value would otherwise be shown whole.
                    return hidden <= 0
                            ? "*".repeat(length(value))
                            : cut(value, 0, first) + "*".repeat(hidden) + cut(value, first + hidden, last);
                }));
    }

    private static Step cast(StepText text) {
        ColumnName column = text.column();
        DataType type = type(text);
        ColumnFormats own =
                text.hasMore() ? ColumnFormats.parse(List.of("*=" + text.text("a date format")), List.of()) : null;
        return new Step.Change(text, column, Step.Effect.KEEPS_APART, field -> {
            UnaryOperator<Value> cast =
                    new Field(field.table(), field.column(), requireNonNullElse(own, field.formats())).to(type);
            return new Step.Typed(type, value -> value == null ? null : cast.apply(value));
        });
    }

    private static Step byDefault(StepText text) {
        ColumnName column = text.column();
        String typed = text.text("a value");
        return new Step.Change(text, column, Step.Effect.KEEPS_APART, field -> {
            Value standIn = field.parse(typed);
            if (standIn == null) {
                throw text.wrong("%s is of the type %s, which cannot hold that value. Cast it first"
                        .formatted(field.column().name(), field.column().type()));
            }
            return new Step.Typed(field.column().type(), value -> requireNonNullElse(value, standIn));
        });
    }
}
