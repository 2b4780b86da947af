package dev.landfall.broker.kafka;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Messages that a cluster no longer has. Each method ends the job, unless the user has accepted gaps. */
record Gaps(KafkaConsumer<?, ?> consumer, boolean accepted, ChangeSource.Listener listener) {

    void replaced(String topic) {
        tell(
                "The topic " + topic
                        + " has been deleted and made again, or is another cluster's, so what had not landed of the old one is gone.");
    }

    /** Where to go on in a partition that lacks the offset at which it was to be read. */
    long passOver(OffsetOutOfRangeException gap, TopicPartition partition, long offset) {
        long first =
                requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
        if (offset < first) {
            tell("Messages that had not landed are gone: %s was read up to offset %s, and now starts at %s."
                    .formatted(partition, offset, first));
            return first;
        }
        long end = gap instanceof LogTruncationException cut
                        && cut.divergentOffsets().containsKey(partition)
                ? requireNonNull(cut.divergentOffsets().get(partition)).offset()
                : requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
        tell("Kafka has lost messages that had landed: %s was read up to offset %s, and has gone back to %s."
                .formatted(partition, offset, end));
        return Math.min(offset, end);
    }

    private void tell(String what) {
        if (!accepted) {
            throw LandfallException.failed(
                    what + " Start once with " + MessageOptions.ACCEPT_GAP + " to go on with what it has.");
        }
        listener.notice(what + " Going on with what it has.");
    }
}
