package dev.landfall.streaming.source;

import dev.landfall.streaming.wire.WireFormat;

/**
 * Where a source sends.
 *
 * @param source the same whenever this source is deployed, and no other's
 * @param partitions how many the topic gets if it has to be created
 */
record Destination(String topic, String source, int partitions, WireFormat format) {
    String rejects() {
        return topic + ".rejects";
    }

    String checkpoints() {
        return source + ".landfall-checkpoints";
    }

    String transactionalId() {
        return "landfall." + source;
    }
}
