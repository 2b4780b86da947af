package dev.landfall.broker.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.LongString;
import dev.landfall.broker.MessageMetadata;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.messages.MessageRows;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A message that has yet to be acknowledged. */
record Received(String queue, Delivery delivery, Instant at) {
    static final List<Column> COLUMNS = List.of(
            MessageRows.RECEIVED_AT,
            text("_queue", "the message's queue"),
            text("_exchange", "the exchange that the message was sent to"),
            text("_routing_key", "the message's routing key"),
            text("_message_id", "the id that its publisher gave the message"),
            text("_correlation_id", "the id of what the message belongs with"),
            ControlColumns.origin(
                    "_redelivered",
                    DataType.of(TypeKind.BOOLEAN),
                    "whether the broker had delivered the message before"),
            MessageMetadata.SENT_AT,
            MessageMetadata.HEADERS);

    private static Column text(String name, String what) {
        return ControlColumns.origin(name, DataType.of(TypeKind.TEXT), what);
    }

    List<@Nullable String> labels() {
        AMQP.BasicProperties properties = delivery.getProperties();
        return Arrays.asList(
                MessageRows.time(at),
                queue,
                label(delivery.getEnvelope().getExchange()),
                label(delivery.getEnvelope().getRoutingKey()),
                label(properties.getMessageId()),
                label(properties.getCorrelationId()),
                Boolean.toString(delivery.getEnvelope().isRedeliver()),
                properties.getTimestamp() == null
                        ? null
                        : MessageMetadata.time(
                                properties.getTimestamp().toInstant().toEpochMilli()),
                MessageMetadata.json(table(headers())));
    }

    /** Stays the same when the message is delivered again, as its headers may not. */
    long digest() {
        AMQP.BasicProperties properties = delivery.getProperties();
        MessageDigest digest = Digest.sha256();
        digest.update((delivery.getEnvelope().getRoutingKey() + "\0" + properties.getMessageId() + "\0"
                        + properties.getCorrelationId() + "\0")
                .getBytes(UTF_8));
        return ByteBuffer.wrap(digest.digest(delivery.getBody())).getLong();
    }

    /** The reason of its reject, if it is too large. */
    Optional<String> oversized() {
        return BoundedFrames.refusal(delivery.getBody());
    }

    Map<String, Object> headers() {
        return requireNonNullElse(delivery.getProperties().getHeaders(), Map.of());
    }

    private static @Nullable String label(@Nullable String text) {
        return text == null ? null : MessageMetadata.text(text.getBytes(UTF_8));
    }

    private static Map<String, @Nullable Object> table(Map<?, ?> fields) {
        Map<String, @Nullable Object> json = new TreeMap<>();
        fields.forEach((name, value) -> json.put(name.toString(), field(value)));
        return json;
    }

    private static @Nullable Object field(@Nullable Object value) {
        if (value instanceof LongString text) {
            return MessageMetadata.text(text.getBytes());
        } else if (value instanceof byte[] bytes) {
            return MessageMetadata.text(bytes);
        } else if (value instanceof Date time) {
            return time.toInstant().toString();
        } else if (value instanceof List<?> values) {
            return values.stream().<@Nullable Object>map(Received::field).toList();
        }
        return value instanceof Map<?, ?> fields ? table(fields) : value;
    }
}
