package dev.landfall.formats.connect;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;

/** Finds the source and the table that a message speaks of. */
final class Origins {
    private static final String NO_SOURCE = "kafka";

    private Origins() {}

    /** Reads a topic as Debezium names them, so that its unwrapped records land where its envelopes would. */
    static SourceName ofTopic(String topic) {
        int first = topic.indexOf('.');
        int last = topic.lastIndexOf('.');
        // The topic kafka.x would otherwise share the table of the topic x.
        if (first <= 0 || last == topic.length() - 1 || topic.substring(0, last).equals(NO_SOURCE)) {
            return new SourceName(NO_SOURCE, new TablePath("", topic));
        }
        String schema = first == last ? "" : topic.substring(first + 1, last);
        return new SourceName(topic.substring(0, first), new TablePath(schema, topic.substring(last + 1)));
    }

    static SourceName ofStruct(ConnectSchema struct, SourceName topic) {
        String table = struct.parameter(Names.TABLE);
        return table == null
                ? topic
                : new SourceName(
                        requireNonNullElse(struct.parameter(Names.SOURCE), topic.source()),
                        new TablePath(requireNonNullElse(struct.parameter(Names.SCHEMA), ""), table));
    }

    /** Where one connector reads several databases, the database is part of the path, or their tables would merge. */
    static SourceName ofEnvelope(Json source, SourceName topic) {
        String table = source.string("table");
        if (table == null || table.isEmpty()) {
            return topic;
        }
        String database = requireNonNullElse(source.string("db"), "");
        String schema = requireNonNullElse(source.string("schema"), "");
        if (schema.isEmpty()) {
            schema = database;
        } else if ("sqlserver".equals(source.string("connector"))) {
            schema = database + "." + schema;
        }
        return new SourceName(requireNonNullElse(source.string("name"), topic.source()), new TablePath(schema, table));
    }
}
