package dev.landfall.broker.kafka;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A place in every partition: {@code earliest}, {@code latest}, an offset or a time. */
record StartFrom(String typed) {
    static final StartFrom EARLIEST = new StartFrom("earliest");

    private static final String OFFSET = "\\d{1,18}";

    static StartFrom parse(String typed) {
        try {
            if (!typed.matches("earliest|latest|" + OFFSET)) {
                millis(typed);
            }
            return new StartFrom(typed);
        } catch (DateTimeException | ArithmeticException e) {
            throw LandfallException.usage(
                    "%s takes earliest, latest, an offset or a time such as 2030-01-02T03:04:05Z, not \"%s\"."
                            .formatted(CursorOptions.START_FROM, typed));
        }
    }

    private static long millis(String time) {
        return Math.max(0, OffsetDateTime.parse(time).toInstant().toEpochMilli());
    }

    Map<TopicPartition, Long> offsets(KafkaConsumer<?, ?> consumer, List<TopicPartition> partitions) {
        if (equals(EARLIEST)) {
            return consumer.beginningOffsets(partitions);
        }
        // The ends first, so that nothing is passed over that comes while a time is looked up.
        Map<TopicPartition, Long> offsets = new HashMap<>(consumer.endOffsets(partitions));
        if (typed.matches(OFFSET)) {
            long offset = Long.parseLong(typed);
            consumer.beginningOffsets(partitions)
                    .forEach((partition, first) -> offsets.merge(partition, Math.max(first, offset), Math::min));
        } else if (!typed.equals("latest")) {
            Map<TopicPartition, @Nullable OffsetAndTimestamp> found = consumer.offsetsForTimes(
                    partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> millis(typed))));
            partitions.forEach(partition ->
                    Optional.ofNullable(found.get(partition)).ifPresent(at -> offsets.put(partition, at.offset())));
        }
        return offsets;
    }
}
