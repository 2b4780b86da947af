package dev.landfall.api.reply;

import dev.landfall.api.http.Reply;
import dev.landfall.connector.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Finds the values around a reply's records, and in its headers, that could be the way to a further page. */
final class UnexplainedValues {
    private static final Pattern NOTHING = Pattern.compile("(?i)|null|none|0|-1");

    /** A capitalized word, an abbreviation, prose, a script without case, or a measurement. */
    private static final Pattern LABEL =
            Pattern.compile("(?s)\\p{Lu}\\p{Ll}+|[A-Z]{2,4}|.*\\p{L} \\p{L}.*|.*\\p{Lo}.*|-?\\d{1,8}\\.\\d+");

    /** Letters and digits together, unless they start as a date does. */
    private static final Pattern OPAQUE =
            Pattern.compile("(?!\\d{4}-?\\d\\d-?\\d\\dT)(?=.*\\d)(?=.*[A-Za-z])[\\w+=-][\\w+/=-]{7,}");

    private static final Pattern PARAMETER = Pattern.compile("[?&][^=&?]++=([^&#]++)");
    private static final Pattern ONWARD_LINK = Pattern.compile("(?i)rel\\s*=\\s*\"?[^\";,]*(next|more|last|continu)");

    /** How JSON starts in base64, in which many cursors are written. */
    private static final String ENCODED_JSON = "eyJ";

    private final Reply reply;
    private final Envelope envelope;
    private final long records;
    private final Set<String> asked;
    private final JsonNode lastRecord;
    private final JsonNode firstRecord;

    /**
     * A cursor and a larger count matter beside a page of any size.
     *
     * @param likelyCursor whether its name or its shape is a cursor's
     * @param countsMore whether it counts records that the page does not have
     */
    record Value(String path, String text, boolean likelyCursor, boolean countsMore) {

        Value(String path, String text, boolean likelyCursor) {
            this(path, text, likelyCursor, false);
        }
    }

    /** @param asked the values in the request, which a reply may repeat */
    UnexplainedValues(Reply reply, Envelope envelope, long records, Set<String> asked) {
        this.reply = reply;
        this.envelope = envelope;
        this.records = records;
        this.asked = asked;
        JsonNode list = envelope.list();
        this.firstRecord = list.isArray() ? list.path(0) : list;
        this.lastRecord = list.isArray() ? list.path(list.size() - 1) : list;
    }

    List<Value> find() {
        return Stream.concat(
                        envelope.neighbours().stream()
                                .flatMap(field -> in(field.path(), FieldName.of(field.name()), field.value(), false)),
                        reply.headers().map().entrySet().stream().flatMap(this::inHeader))
                .toList();
    }

    private Stream<Value> inHeader(Map.Entry<String, List<String>> header) {
        String path = PaginationFields.HEADER + header.getKey();
        String text = String.join(", ", header.getValue());
        if (header.getKey().equalsIgnoreCase("Link")) {
            return ONWARD_LINK.matcher(text).find() ? Stream.of(new Value(path, text, false)) : Stream.empty();
        }
        FieldName name = FieldName.of(header.getKey());
        // HTTP/2 has pseudo-headers, such as :status.
        boolean described = name.isOfTransport() || header.getKey().startsWith(":");
        return in(path, name, JsonNodeFactory.instance.stringNode(text), described && !name.suggestsCursor());
    }

    /** @param described whether it stands in something that is known to describe, such as the echo of a query */
    private Stream<Value> in(String path, FieldName name, JsonNode value, boolean described) {
        boolean descriptive = described || name.isDescriptive();
        boolean namedCursor = name.suggestsCursor() && !descriptive;
        if (value.isObject()) {
            List<Value> inside = value.properties().stream()
                    .flatMap(field -> in(
                            Envelope.path(path, field.getKey()),
                            FieldName.of(field.getKey()),
                            field.getValue(),
                            descriptive && !name.suggestsPaging()))
                    .toList();
            boolean cursor = namedCursor ? saysSomething(value) : !descriptive && isKeyOfLastRecord(value);
            return cursor ? Stream.of(new Value(path, "", true)) : inside.stream();
        }
        if (value.isArray()) {
            // Another list of objects is data, such as related records.
            boolean explained = !saysSomething(value)
                    || (!name.suggestsCursor() && (descriptive || value.path(0).isContainer()));
            return explained ? Stream.empty() : Stream.of(new Value(path, "", namedCursor));
        }
        String text = value.asString("").strip();
        if (text.matches("(?i)true|false") && (name.suggestsMore() || name.suggestsEnd())) {
            boolean more = Boolean.parseBoolean(text) == name.suggestsMore();
            return more ? Stream.of(new Value(path, text, !descriptive)) : Stream.empty();
        }
        if (!described && text.matches("\\d{1,18}") && name.countsMoreThan(records, Long.parseLong(text))) {
            return Stream.of(new Value(path, text, false, true));
        } else if (isExplained(name, text, described)) {
            return Stream.empty();
        }
        boolean cursor = namedCursor || name.isMissing() || (!descriptive && text.startsWith(ENCODED_JSON));
        return Stream.of(new Value(path, text, cursor && !LABEL.matcher(text).matches()));
    }

    private boolean isExplained(FieldName name, String text, boolean described) {
        boolean descriptive = described || name.isDescriptive();
        if (NOTHING.matcher(text).matches()) {
            return true;
        } else if (text.equals(Long.toString(records))) {
            return name.suggestsCount() || name.isMissing() || (descriptive && !name.suggestsPaging());
        } else if (has(lastRecord, text) && !has(firstRecord, text) && (!descriptive || name.suggestsEnd())) {
            return false;
        } else if (name.suggestsPaging()) {
            return false;
        }
        return described
                || name.isIdentifier()
                || asked.contains(text)
                || LABEL.matcher(text).matches()
                || (descriptive && !OPAQUE.matcher(text).matches() && !asksForMore(text));
    }

    /** Whether it is a URL whose query has a value that the request lacks. */
    private boolean asksForMore(String text) {
        return PARAMETER.matcher(text).results().anyMatch(value -> !asked.contains(Endpoint.decode(value.group(1))));
    }

    private boolean isKeyOfLastRecord(JsonNode object) {
        return records > 1
                && !object.isEmpty()
                && object.properties().stream()
                        .allMatch(field -> field.getValue().equals(lastRecord.get(field.getKey())))
                && !object.properties().stream()
                        .allMatch(field -> field.getValue().equals(firstRecord.get(field.getKey())));
    }

    private static boolean saysSomething(JsonNode value) {
        return leaves(value).anyMatch(text -> !NOTHING.matcher(text).matches() && !text.equals("false"));
    }

    private static boolean has(JsonNode record, String text) {
        return leaves(record).anyMatch(text::equals);
    }

    private static Stream<String> leaves(JsonNode value) {
        return value.isContainer()
                ? value.values().stream().flatMap(UnexplainedValues::leaves)
                : Stream.of(value.asString("").strip());
    }
}
