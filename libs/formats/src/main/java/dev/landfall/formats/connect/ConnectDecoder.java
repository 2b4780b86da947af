package dev.landfall.formats.connect;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.formats.connect.Documents.Document;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads Kafka records in Connect's JSON: plain structs, and Debezium's envelopes whether whole or unwrapped. It never
 * throws on bad input. Keep one for each consumer, since it caches schemas; it is not thread-safe.
 *
 * <pre>{@code
 * if (decoder.decode(topic, key, value) instanceof RowMessage row) {
 *     row.appendChangeTo(builderFor(row.name(), row.changeSchema()), position);
 * }
 * }</pre>
 *
 * <p><b>The table</b> is named by an envelope's {@code source}, or by the parameters that {@link ConnectEncoder} writes,
 * or else by the topic: {@code source.schema.table}, {@code source.table}, or a table of the source {@code kafka}.
 *
 * <p><b>The key</b> is the fields of the record's key, if that is a struct, or a bare JSON object whose members are all
 * columns. Any other record is a row with no key.
 *
 * <p><b>A null value</b> deletes its key. It is ignored if it follows the delete of that very key, as Debezium's
 * tombstones do. Any other counts, since compaction may have removed the delete before it.
 */
public final class ConnectDecoder {
    /** A larger key or value is unreadable. */
    public static final int MAX_BYTES = 128 << 20;

    /** The default of Debezium's {@code unavailable.value.placeholder}. */
    public static final String DEFAULT_PLACEHOLDER = "__debezium_unavailable_value";

    /** The header that Debezium gives the new row of an update that has changed its key. Unwrapping leaves it in place. */
    public static final String OLD_KEY_HEADER = "__debezium.oldkey";

    private static final int CACHED = 4096;
    private static final Document NO_KEY = new Document(null, Json.Literal.NULL);
    private static final String KEY_REMEDY =
            "Give the table a primary key, and write keys with key.converter=org.apache.kafka.connect.json.JsonConverter";

    private static final String BINARY_REMEDY =
            ". Write the topic with value.converter=org.apache.kafka.connect.json.JsonConverter";

    private final Documents values = new Documents();
    private final Documents keys = new Documents();
    private final Map<String, Topic> topics = new HashMap<>();
    private final Map<Layout.Shape, Layout> layouts = new HashMap<>();
    private final Placeholder placeholder = new Placeholder(DEFAULT_PLACEHOLDER);

    /** Reads one record. Give each partition's records in their order. */
    public Message decode(String topic, byte @Nullable [] key, byte @Nullable [] value) {
        return decode(topic, key, value, false);
    }

    /** Likewise, knowing whether the record has the {@link #OLD_KEY_HEADER}. */
    public Message decode(String topic, byte @Nullable [] key, byte @Nullable [] value, boolean hasOldKey) {
        try {
            Topic known = topics.computeIfAbsent(topic, Topic::new);
            Message message = read(known, key, value, hasOldKey);
            known.noteDeleted(message instanceof RowMessage row && row.isDelete() ? key : null);
            return message;
        } catch (Malformed e) {
            return new Message.Unreadable("A message on " + topic + " cannot be read: " + e.reason() + ".");
        }
    }

    private Message read(Topic topic, byte @Nullable [] key, byte @Nullable [] value, boolean hasOldKey) {
        if (Math.max(key == null ? 0 : key.length, value == null ? 0 : value.length) > MAX_BYTES) {
            throw new Malformed("it is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        if (value == null) {
            return tombstone(topic, key);
        }
        binary(value).ifPresent(what -> {
            throw new Malformed(what);
        });
        Document document = values.read(value);
        Json payload = document.payload();
        if (payload.isNull()) {
            return tombstone(topic, key);
        }
        ConnectSchema schema = document.schema();
        if (schema == null) {
            throw new Malformed("it has no schema and payload. Set value.converter.schemas.enable=true");
        }
        if (!schema.isStruct() || !(payload instanceof Json.Members)) {
            throw new Malformed("its value is not a struct, so it has no columns");
        }
        String notice = notice(schema.name());
        if (notice != null) {
            return new Message.Ignored(notice);
        }
        ConnectSchema source = schema.fields().get("source");
        ConnectSchema after = schema.fields().get("after");
        if (source != null
                && source.isStruct()
                && after != null
                && schema.fields().containsKey("op")) {
            return envelope(topic, after, payload, key(key));
        }
        boolean delete = Layout.marksDeletes(schema)
                && payload.get(Layout.DELETED).unquoted().equals("true");
        boolean create = !Layout.isOwn(schema) && (hasOldKey || "c".equals(payload.string("__op")));
        String operation = delete ? "d" : create ? "c" : "";
        SourceName name = Origins.ofStruct(schema, topic.name());
        return row(topic, name, schema, payload, key(key), operation, false);
    }

    private Message envelope(Topic topic, ConnectSchema after, Json payload, Document key) {
        Json source = payload.get("source");
        SourceName name = Origins.ofEnvelope(source, topic.name());
        String operation = requireNonNullElse(payload.string("op"), "");
        String connector = source.string("connector");
        boolean timesAreSpans = "mysql".equals(connector) || "mariadb".equals(connector);
        if (!after.isStruct()) {
            throw new Malformed("its envelope holds documents, not rows. Unwrap them with ExtractNewDocumentState");
        }
        return switch (operation) {
            case "c", "r", "u" -> {
                if (!(payload.get("after") instanceof Json.Members)) {
                    throw new Malformed("its envelope has no row in after");
                }
                yield row(topic, name, after, payload.get("after"), key, operation, timesAreSpans);
            }
            case "d" -> row(topic, name, after, payload.get("before"), key, operation, timesAreSpans);
            case "t" -> new Message.Truncate(name);
            case "m" -> new Message.Ignored("logical message");
            default -> throw new Malformed("its envelope's op is none of c, r, u, d, t and m");
        };
    }

    /** @param operation Debezium's letter, or empty for a plain struct */
    private RowMessage row(
            Topic topic,
            SourceName name,
            ConnectSchema schema,
            Json payload,
            Document key,
            String operation,
            boolean timesAreSpans) {
        List<String> keyNames = keyNames(key, schema);
        boolean delete = operation.equals("d");
        if (keyNames.isEmpty() && (delete || operation.equals("u"))) {
            throw new Malformed("it changes a row of " + name + " but has no key to find it by. " + KEY_REMEDY);
        }
        Map<String, Json> row = delete ? Map.of() : payload.asMembers();
        Set<String> omitted = Layout.isOwn(schema) ? Set.of() : unavailable(row, schema);
        // A changed key comes as a delete and a create, so no row is left that could keep the value.
        if (!omitted.isEmpty()
                && (keyNames.isEmpty()
                        || operation.equals("c")
                        || operation.equals("r")
                        || !Collections.disjoint(omitted, keyNames))) {
            throw new Malformed(
                    "a new row of %s has Debezium's placeholder for %s. Set the table's REPLICA IDENTITY to FULL"
                            .formatted(name, String.join(", ", omitted)));
        }
        Layout layout = layout(new Layout.Shape(
                name, schema, keyNames.isEmpty() ? null : key.schema(), keyNames, omitted, timesAreSpans));
        if (omitted.isEmpty() && !keyNames.isEmpty()) {
            topic.noteLayout(layout);
        }
        return new RowMessage(
                layout, row, keyNames.isEmpty() ? Map.of() : key.payload().asMembers(), delete, !omitted.isEmpty());
    }

    private Message tombstone(Topic topic, byte @Nullable [] keyBytes) {
        if (keyBytes == null || topic.justDeleted(keyBytes)) {
            return new Message.Ignored("tombstone");
        }
        Document key = key(keyBytes);
        ConnectSchema schema = key.schema();
        if (key.payload() instanceof Json.Members given) {
            Layout latest = topic.layoutOf(schema, given.members().keySet());
            if (latest != null) {
                return new RowMessage(latest, Map.of(), given.members(), true, false);
            }
            if (schema != null) {
                SourceName name = Origins.ofStruct(schema, topic.name());
                Layout keyOnly = layout(new Layout.Shape(name, schema, schema, keyNames(key, schema), Set.of(), false));
                return new RowMessage(keyOnly, Map.of(), given.members(), true, true);
            }
        }
        throw new Malformed("it is a delete, but its key is not a struct with a schema. " + KEY_REMEDY);
    }

    private Document key(byte @Nullable [] key) {
        int first = 0;
        while (key != null && first < key.length && Character.isWhitespace(key[first])) {
            first++;
        }
        if (key == null || first == key.length || key[first] != '{') {
            return NO_KEY;
        }
        try {
            return keys.read(key);
        } catch (Malformed e) {
            throw new Malformed("as for its key, " + e.reason());
        }
    }

    private static List<String> keyNames(Document key, ConnectSchema row) {
        if (!(key.payload() instanceof Json.Members given)) {
            return List.of();
        }
        Set<String> names = given.members().keySet();
        ConnectSchema schema = key.schema();
        if (schema == null) {
            return row.fields().keySet().containsAll(names)
                    ? row.fields().keySet().stream().filter(names::contains).toList()
                    : List.of();
        }
        if (!schema.fields().keySet().containsAll(names)) {
            throw new Malformed("its key has a field that the key's schema lacks");
        }
        return List.copyOf(schema.fields().keySet());
    }

    private Set<String> unavailable(Map<String, Json> row, ConnectSchema schema) {
        Set<String> names = Set.of();
        for (Map.Entry<String, Json> field : row.entrySet()) {
            ConnectSchema declared = schema.fields().get(field.getKey());
            if (declared != null && placeholder.matches(field.getValue(), declared)) {
                names = new LinkedHashSet<>(names);
                names.add(field.getKey());
            }
        }
        return names;
    }

    private Layout layout(Layout.Shape shape) {
        if (layouts.size() > CACHED) {
            layouts.clear();
        }
        return layouts.computeIfAbsent(shape, Layout::new);
    }

    private static @Nullable String notice(String schemaName) {
        if (!schemaName.startsWith("io.debezium.connector.")) {
            return null;
        }
        return switch (schemaName.substring(schemaName.lastIndexOf('.') + 1)) {
            case "Heartbeat" -> "heartbeat";
            case "TransactionMetadataValue" -> "transaction marker";
            case "SchemaChangeValue" -> "schema change";
            case "MessageValue" -> "logical message";
            default -> null;
        };
    }

    /** Names the binary format that a value is in, with the remedy. */
    public static Optional<String> binary(byte[] value) {
        if (value.length < 5) {
            return Optional.empty();
        } else if (value[0] == 0) {
            return Optional.of("it is Avro, Protobuf or JSON Schema for a schema registry" + BINARY_REMEDY);
        }
        ByteBuffer start = ByteBuffer.wrap(value);
        boolean avro = start.getInt(0) == 0x4F626A01 || start.getShort(0) == (short) 0xC301;
        return avro ? Optional.of("it is Avro" + BINARY_REMEDY) : Optional.empty();
    }
}
