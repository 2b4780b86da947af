package dev.landfall.formats.connect;

import dev.landfall.connector.schema.SourceName;

/** What a Kafka record turned out to be. */
public sealed interface Message permits RowMessage, Message.Truncate, Message.Ignored, Message.Unreadable {
    /** Every row of the table is gone. Debezium sends this to one partition, in no order with the others. */
    record Truncate(SourceName name) implements Message {}

    /**
     * A record that changes no row, and can be acknowledged.
     *
     * @param what such as {@code heartbeat}, for a log or a metric's tag
     */
    record Ignored(String what) implements Message {}

    /**
     * A record that cannot be applied. The caller keeps it whole, as a reject.
     *
     * @param reason a sentence that names the topic and the cause, and quotes no value
     */
    record Unreadable(String reason) implements Message {}
}
