package dev.landfall.formats.connect;

import dev.landfall.connector.schema.SourceName;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a topic's earlier messages say of a null value, which has a key but names no table. */
final class Topic {
    private static final int REMEMBERED = 4096;

    private record KeyShape(@Nullable ConnectSchema schema, Set<String> fields) {}

    private final SourceName name;
    private final Map<KeyShape, Layout> layouts = new HashMap<>();
    private final Set<KeyShape> shared = new HashSet<>();
    private @Nullable Layout latest;
    private byte @Nullable [] deletedKey;

    Topic(String topic) {
        name = Origins.ofTopic(topic);
    }

    /** The table that the topic's own name stands for. */
    SourceName name() {
        return name;
    }

    /** @param key null if the latest message was no delete */
    void noteDeleted(byte @Nullable [] key) {
        deletedKey = key == null ? null : key.clone();
    }

    boolean justDeleted(byte[] key) {
        return Arrays.equals(key, deletedKey);
    }

    void noteLayout(Layout layout) {
        if (layout.equals(latest)) {
            return;
        }
        latest = layout;
        if (layouts.size() > REMEMBERED) {
            layouts.clear();
            shared.clear();
        }
        KeyShape key = new KeyShape(
                layout.shape().keySchema(), Set.copyOf(layout.shape().key()));
        Layout previous = layouts.put(key, layout);
        if (previous != null && !previous.shape().name().equals(layout.shape().name())) {
            shared.add(key);
        }
    }

    /** The layout of the latest row that had such a key. */
    @Nullable
    Layout layoutOf(@Nullable ConnectSchema keySchema, Set<String> keyFields) {
        KeyShape key = new KeyShape(keySchema, keyFields);
        if (shared.contains(key)) {
            throw new Malformed("it is a delete, but several of the topic's tables have such a key");
        }
        return layouts.get(key);
    }
}
