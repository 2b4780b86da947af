package dev.landfall.streaming.source;

import dev.landfall.streaming.wire.WireFormat;

/**
 * The topics to which a source app sends.
 *
 * @param source the source's id, which is the same whenever this source is deployed and differs from that of any other
 * @param partitions how many partitions the topic gets if it has to be created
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
