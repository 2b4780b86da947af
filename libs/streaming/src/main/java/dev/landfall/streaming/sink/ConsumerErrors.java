package dev.landfall.streaming.sink;

import dev.landfall.connector.error.LandfallException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.errors.RetriableException;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.MessageListenerContainer;

/** Stands in for the binder's handler, which would drop a batch after a few tries. */
record ConsumerErrors(SinkConsumer sinkConsumer) implements CommonErrorHandler {
    @Override
    public void handleBatch(
            Exception failure,
            ConsumerRecords<?, ?> records,
            Consumer<?, ?> consumer,
            MessageListenerContainer container,
            Runnable again) {
        sinkConsumer.stop(LandfallException.from(failure));
    }

    @Override
    public void handleOtherException(
            Exception failure, Consumer<?, ?> consumer, MessageListenerContainer container, boolean batches) {
        if (failure instanceof OffsetOutOfRangeException gap) {
            sinkConsumer.onGap(consumer, gap.offsetOutOfRangePartitions());
        } else if (!(failure instanceof RetriableException)) {
            sinkConsumer.stop(LandfallException.from(failure));
        }
    }
}
