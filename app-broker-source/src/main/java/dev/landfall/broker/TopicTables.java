package dev.landfall.broker;

import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Gives each topic or queue a table of its own. Names such as {@code a.b} and {@code a-b} are spelt alike as tables, so
 * the first keeps that name and the others get a suffix. The tables' checkpoints say which was first.
 */
public final class TopicTables {
    private final Topics topics;
    private final Function<SourceName, Collection<String>> committed;
    private final Map<String, SourceName> given = new HashMap<>();

    /** The function tells the topics that a table's checkpoint has. */
    public TopicTables(Topics topics, Function<SourceName, Collection<String>> committed) {
        this.topics = topics;
        this.committed = committed;
    }

    public SourceName of(String topic) {
        SourceName table = given.get(topic);
        if (table == null) {
            table = topics.oneTable() ? named("messages") : choose(topic);
            given.put(topic, table);
        }
        return table;
    }

    private SourceName choose(String topic) {
        SourceName plain = named(topic.replaceAll("[^\\p{L}\\p{N}]", "_"));
        Collection<String> holders = committed.apply(plain);
        if (holders.contains(topic)) {
            return plain;
        }
        SourceName suffixed = named(OdsNames.suffixed(plain.table().name(), topic));
        return holders.isEmpty()
                        && !given.containsValue(plain)
                        && committed.apply(suffixed).isEmpty()
                ? plain
                : suffixed;
    }

    private SourceName named(String table) {
        return new SourceName(topics.prefix(), new TablePath("", table));
    }
}
