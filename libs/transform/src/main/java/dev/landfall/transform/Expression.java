package dev.landfall.transform;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.row.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.jexl3.JexlBuilder;
import org.apache.commons.jexl3.JexlContext;
import org.apache.commons.jexl3.JexlEngine;
import org.apache.commons.jexl3.JexlException;
import org.apache.commons.jexl3.JexlFeatures;
import org.apache.commons.jexl3.JexlScript;
import org.apache.commons.jexl3.introspection.JexlPermissions;
import org.jspecify.annotations.Nullable;

/**
 * An expression over a row's columns, in JEXL. It has no statements and can reach no class but {@link Functions}. Its
 * values are exact decimals, text, booleans and null. Thread-safe.
 */
final class Expression {
    private static final int LONGEST = 10_000;

    private static final JexlEngine JEXL = new JexlBuilder()
            .features(JexlFeatures.createNone().structuredLiteral(true))
            .permissions(new JexlPermissions.ClassPermissions(JexlPermissions.NONE, Functions.class))
            .namespaces(Collections.singletonMap(null, new Functions()))
            .arithmetic(new ExactArithmetic())
            .strict(true)
            .silent(false)
            .safe(false)
            .cancellable(false)
            .debug(false)
            .create();

    private static final Pattern TOKEN = Pattern.compile(
            "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`(?<quoted>[^`]++)`|(?<word>[\\p{L}_][\\p{L}\\w]*+)(?<call>\\s*+\\()?|(?<number>\\d++(?:\\.\\d++)?+)|(?<other>[.;{}#@`])");

    private static final Set<String> WORDS = Set.of("and", "or", "not", "null", "true", "false");

    private final List<String> columns = new ArrayList<>();
    private final Map<String, Integer> placeOfVariable = new HashMap<>();
    private final Set<String> optional = new HashSet<>();
    private final JexlScript script;

    Expression(StepText step) {
        String typed = step.remainder("an expression");
        if (typed.length() > LONGEST) {
            throw step.wrong("an expression can have at most " + LONGEST + " characters");
        }
        String source =
                TOKEN.matcher(typed).replaceAll(token -> Matcher.quoteReplacement(spelt((Matcher) token, typed, step)));
        try {
            this.script = JEXL.createScript(source);
        } catch (JexlException | StackOverflowError e) {
            throw step.wrong(
                    "its expression cannot be read. Write it like: status == 'paid' && (total > 0 || note != null)");
        }
    }

    /** Columns become variables, so that any name will do; and numbers become decimals, which they are as typed. */
    private String spelt(Matcher token, String typed, StepText step) {
        String word = token.group("word");
        if (token.group("other") != null) {
            throw step.wrong("an expression cannot have the character " + token.group() + " there");
        } else if (token.group("number") != null) {
            return token.group() + "b";
        } else if (word != null && WORDS.contains(word.toLowerCase(Locale.ROOT))) {
            return token.group().toLowerCase(Locale.ROOT);
        } else if (word != null && token.group("call") != null) {
            if (!Functions.NAMES.contains(word.toLowerCase(Locale.ROOT))) {
                throw step.wrong("there is no function " + word + ". There are: " + String.join(", ", Functions.NAMES));
            }
            return word.toLowerCase(Locale.ROOT) + "(";
        }
        String column = word != null ? word : token.group("quoted");
        if (column != null && !columns.contains(column)) {
            placeOfVariable.put("c" + columns.size(), columns.size());
            columns.add(column);
        }
        if (column != null && typed.substring(token.end()).stripLeading().startsWith("??")) {
            optional.add(column);
        }
        return column == null ? token.group() : " c" + columns.indexOf(column) + " ";
    }

    /** The columns that it reads, as they were typed. */
    List<String> columns() {
        return columns;
    }

    /** Whether it says what stands in for a column, by {@code ??}. */
    boolean mayLack(String column) {
        return optional.contains(column);
    }

    /**
     * Throws an {@link IllegalArgumentException} with a reason that quotes no value.
     *
     * @param onUse is told the place of each value that the result turns out to depend on
     */
    @Nullable
    Object evaluate(@Nullable Object[] values, IntConsumer onUse) {
        try {
            return script.execute(new Variables(values, onUse));
        } catch (JexlException e) {
            throw Stream.iterate((Throwable) e, Objects::nonNull, Throwable::getCause)
                    .filter(ExactArithmetic.Undefined.class::isInstance)
                    .findFirst()
                    .map(cause -> new IllegalArgumentException(cause.getMessage()))
                    .orElseGet(
                            () -> new IllegalArgumentException("An operator or a function cannot take these values."));
        }
    }

    /** Reads a column's values as an expression has them. */
    static Function<Value, Object> reader(Field field) {
        Function<Value, String> text = new Field(field.table(), field.column(), ColumnFormats.NONE).text();
        return switch (field.kind().family()) {
            case LONG, DOUBLE -> text.andThen(ExactArithmetic::parse);
            case BOOL -> value -> Boolean.valueOf(value.text(field.column().type()));
            default -> text::apply;
        };
    }

    private final class Variables implements JexlContext {
        private final @Nullable Object[] values;
        private final IntConsumer onUse;

        Variables(@Nullable Object[] values, IntConsumer onUse) {
            this.values = values;
            this.onUse = onUse;
        }

        @Override
        public boolean has(String name) {
            return placeOfVariable.containsKey(name);
        }

        @Override
        public @Nullable Object get(String name) {
            Integer place = placeOfVariable.get(name);
            if (place == null) {
                return null;
            }
            onUse.accept(place);
            return values[place];
        }

        @Override
        public void set(String name, Object value) {
            throw new UnsupportedOperationException("An expression assigns nothing");
        }
    }
}
