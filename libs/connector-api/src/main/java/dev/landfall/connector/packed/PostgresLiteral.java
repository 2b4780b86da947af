package dev.landfall.connector.packed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Arrays and composites as PostgreSQL prints them: <code>{1,NULL,"a b"}</code> and {@code (1,,"a b")}. */
public final class PostgresLiteral {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)\\Anull\\z|\\A\\z|[\\s{},;\"\\\\]");

    private final String text;
    private int at;

    private PostgresLiteral(String text) {
        this.text = text;
    }

    /** Packs the text as an array or a struct, or throws an {@link UnfitValueException} and puts nothing. */
    public static void read(DataType type, String text, PackedWriter out) {
        NestedValues.put(type, parse(type, text), out);
    }

    /** An array of scalars in UTF-8. */
    public static byte[] write(DataType array, byte[] data, int at) {
        // Latin-1 has one character for each byte, so bytes that are not UTF-8 reach the server, which rejects them.
        StringJoiner literal = new StringJoiner(String.valueOf(delimiter(array)), "{", "}");
        Fields elements = Fields.within(data, at);
        for (int i = NestedValues.count(data, at); i > 0; i--) {
            if (elements.next()) {
                String element = new String(
                        ValueText.utf8(array.element(), data, elements.offset(), elements.length()), ISO_8859_1);
                literal.add(
                        NEEDS_QUOTES.matcher(element).find()
                                ? '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                                : element);
            } else {
                literal.add("NULL");
            }
        }
        return literal.toString().getBytes(ISO_8859_1);
    }

    private static char delimiter(DataType array) {
        if (array.element().kind() == TypeKind.ARRAY) {
            return delimiter(array.element());
        }
        return array.element().nativeName().equals("box") ? ';' : ',';
    }

    private static List<@Nullable Object> parse(DataType type, String text) {
        if (text.startsWith("[")) {
            throw new UnfitValueException("has a lower bound other than 1");
        }
        PostgresLiteral parser = new PostgresLiteral(text);
        List<@Nullable Object> members = type.kind() == TypeKind.ARRAY ? parser.array(type) : parser.composite(type);
        if (parser.at < text.length()) {
            throw malformed();
        }
        return members;
    }

    private List<@Nullable Object> array(DataType type) {
        List<@Nullable Object> elements = new ArrayList<>();
        DataType element = type.element();
        char delimiter = delimiter(type);
        expect('{');
        if (accept('}')) {
            return elements;
        }
        do {
            if (peek() != '{') {
                elements.add(member(element, delimiter, '}', "NULL"));
            } else if (element.kind() == TypeKind.ARRAY) {
                elements.add(array(element));
            } else {
                throw new UnfitValueException("has more dimensions");
            }
        } while (accept(delimiter));
        expect('}');
        return elements;
    }

    private List<@Nullable Object> composite(DataType type) {
        List<@Nullable Object> fields = new ArrayList<>();
        expect('(');
        for (DataType.Member field : type.members()) {
            if (!fields.isEmpty() && !accept(',')) {
                throw new UnfitValueException("has fewer fields");
            }
            fields.add(member(field.type(), ',', ')', ""));
        }
        if (!accept(')')) {
            throw new UnfitValueException("has more fields");
        }
        return fields;
    }

    private @Nullable Object member(DataType type, char delimiter, char closing, String nullText) {
        StringBuilder value = new StringBuilder();
        if (accept('"')) {
            // An array escapes a quote with a backslash, and a composite doubles it.
            while (!accept('"') || peek() == '"') {
                accept('\\');
                value.append(peek());
                at++;
            }
        } else {
            while (peek() != delimiter && peek() != closing) {
                value.append(text.charAt(at++));
            }
            if (nullText.contentEquals(value)) {
                return null;
            }
        }
        if (type.kind() == TypeKind.ARRAY && value.indexOf("{") < 0) {
            throw new UnfitValueException("has fewer dimensions");
        }
        return type.kind().isNested() ? parse(type, value.toString()) : value.toString();
    }

    private char peek() {
        if (at == text.length()) {
            throw malformed();
        }
        return text.charAt(at);
    }

    private boolean accept(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    private void expect(char expected) {
        if (!accept(expected)) {
            throw malformed();
        }
    }

    private static UnfitValueException malformed() {
        return new UnfitValueException("is not spelt as PostgreSQL spells an array or a composite");
    }
}
