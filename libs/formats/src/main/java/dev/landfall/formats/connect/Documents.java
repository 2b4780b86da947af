package dev.landfall.formats.connect;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamConstraintsException;

/** Splits keys or values into schema and payload. A schema is most of a message, so a known one is not parsed again. */
final class Documents {
    /** @param schema null for bare JSON, which is then the payload */
    record Document(@Nullable ConnectSchema schema, Json payload) {}

    /** A message's bytes before its payload, and the schema in them. */
    private record Opening(ByteBuffer bytes, ConnectSchema schema) {}

    private static final int RECENT = 64;
    private static final int MAX_SCHEMA_BYTES = 4 << 20;
    private static final int CACHED_BYTES = 8 << 20;

    private final Deque<Opening> recent = new ArrayDeque<>();
    private final Map<ByteBuffer, ConnectSchema> schemas = new HashMap<>();
    private long cachedBytes;

    Document read(byte[] message) {
        try {
            Document known = readKnown(message);
            return known != null ? known : readWhole(message);
        } catch (StreamConstraintsException e) {
            throw new Malformed("its JSON is nested deeper than %d levels, or has too long a number or name"
                    .formatted(Json.MAX_DEPTH));
        } catch (JacksonException e) {
            // Jackson's own message quotes the data, which does not belong in a log.
            throw new Malformed("it is not valid JSON in UTF-8");
        }
    }

    private @Nullable Document readKnown(byte[] message) {
        int end = message.length - 1;
        for (Opening opening : recent) {
            byte[] bytes = opening.bytes().array();
            int start = bytes.length;
            if (start < end && message[end] == '}' && Arrays.equals(bytes, 0, start, message, 0, start)) {
                try (JsonParser parser = parser(message, start, end)) {
                    if (parser.nextToken() != JsonToken.START_OBJECT) {
                        return null;
                    }
                    Json payload = Json.read(parser);
                    return parser.nextToken() == null ? new Document(opening.schema(), payload) : null;
                }
            }
        }
        return null;
    }

    private Document readWhole(byte[] message) {
        try (JsonParser parser = parser(message, 0, message.length)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new Malformed("it is not a JSON object");
            }
            Map<String, Json> members = new LinkedHashMap<>();
            int schemaStart = 0;
            int schemaEnd = 0;
            int payloadStart = 0;
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                boolean object = parser.nextToken() == JsonToken.START_OBJECT;
                int start = (int) parser.currentTokenLocation().getByteOffset();
                if (members.put(name, Json.read(parser)) != null) {
                    throw new Malformed("an object has " + name + " twice");
                }
                if (object && name.equals("schema")) {
                    schemaStart = start;
                    schemaEnd = (int) parser.currentLocation().getByteOffset();
                } else if (object && name.equals("payload")) {
                    payloadStart = start;
                }
            }
            if (parser.nextToken() != null) {
                throw new Malformed("it has more than one JSON value");
            }
            Json whole = new Json.Members(members);
            if (!members.keySet().equals(Set.of("schema", "payload"))) {
                return new Document(null, whole);
            }
            if (schemaEnd == 0) {
                return new Document(null, whole.get("schema").isNull() ? whole.get("payload") : whole);
            }
            ConnectSchema schema = schema(Arrays.copyOfRange(message, schemaStart, schemaEnd), whole.get("schema"));
            if (payloadStart > schemaEnd && payloadStart <= CACHED_BYTES / RECENT) {
                remember(new Opening(ByteBuffer.wrap(Arrays.copyOf(message, payloadStart)), schema));
            }
            return new Document(schema, whole.get("payload"));
        }
    }

    private ConnectSchema schema(byte[] bytes, Json json) {
        if (bytes.length > MAX_SCHEMA_BYTES) {
            throw new Malformed("its schema is larger than " + (MAX_SCHEMA_BYTES >> 20) + " MiB");
        }
        if (cachedBytes > CACHED_BYTES) {
            schemas.clear();
            cachedBytes = 0;
        }
        return schemas.computeIfAbsent(ByteBuffer.wrap(bytes), unseen -> {
            cachedBytes += bytes.length;
            return new ConnectSchema(json);
        });
    }

    private void remember(Opening opening) {
        recent.remove(opening);
        recent.addFirst(opening);
        if (recent.size() > RECENT) {
            recent.removeLast();
        }
    }

    private static JsonParser parser(byte[] message, int from, int to) {
        return Json.FACTORY.createParser(ObjectReadContext.empty(), message, from, to - from);
    }
}
