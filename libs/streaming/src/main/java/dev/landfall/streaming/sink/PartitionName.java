package dev.landfall.streaming.sink;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;

/**
 * A partition's name in the ledger. It includes the topic's id, because a topic that is deleted and created again has
 * new offsets.
 */
record PartitionName(TopicPartition partition, String topicId) {
    private static final Pattern SPELLING = Pattern.compile("(.+)-(\\d{1,9}) (\\S+)");

    /**
     * Returns whether the other partition belonged to a deleted topic of the same name, and maps to this one among the
     * new topic's partitions.
     */
    boolean succeeds(String other, int partitions) {
        Matcher parts = SPELLING.matcher(other);
        return parts.matches()
                && parts.group(1).equals(partition.topic())
                && !parts.group(3).equals(topicId)
                && Integer.parseInt(parts.group(2)) % partitions == partition.partition();
    }

    @Override
    public String toString() {
        return partition + " " + topicId;
    }
}
