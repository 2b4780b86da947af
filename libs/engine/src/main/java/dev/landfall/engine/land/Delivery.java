package dev.landfall.engine.land;

import dev.landfall.core.row.Reject;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heartbeat;

/** One message of a stream, at its place in a partition. */
public sealed interface Delivery {
    String partition();

    long offset();

    record Rows(String partition, long offset, Arrival arrival) implements Delivery {}

    record Alive(String partition, long offset, Heartbeat heartbeat) implements Delivery {}

    /** A message that could not be read, as the reject that keeps its bytes. */
    record Unreadable(String partition, long offset, Reject reject) implements Delivery {}
}
