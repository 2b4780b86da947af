package dev.landfall.engine.sink;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.Reject;
import dev.landfall.messages.Heartbeat;

/** One message of a stream, at its place in a partition. */
public sealed interface StreamRecord {
    String partition();

    long offset();

    record Rows(String partition, long offset, ChangeBatch changeBatch) implements StreamRecord {}

    record Alive(String partition, long offset, Heartbeat heartbeat) implements StreamRecord {}

    /** A message that could not be read, as the reject that keeps its bytes. */
    record Unreadable(String partition, long offset, Reject reject) implements StreamRecord {}
}
