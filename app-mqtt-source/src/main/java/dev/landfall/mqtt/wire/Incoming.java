package dev.landfall.mqtt.wire;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What comes from a broker once it has accepted a login. */
public sealed interface Incoming {
    /**
     * A message.
     *
     * @param id by which it is acknowledged, unless its QoS is 0
     * @param again whether the broker may have sent it before
     * @param retained whether the broker kept it from before the subscription
     * @param oversized the reason of its reject, if it is too large. It then has no payload
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Message(
            String topic,
            byte[] payload,
            @Nullable String oversized,
            int qos,
            int id,
            boolean again,
            boolean retained,
            Instant receivedAt)
            implements Incoming {
        /** Roughly the bytes that it holds. */
        int weight() {
            return payload.length + topic.length() + 64;
        }
    }

    /** The broker will not send this QoS 2 message again, and asks to have its id back. */
    record Release(int id) implements Incoming {}

    /** The answer to a subscription: for each filter the QoS that it got, or from 128 on a refusal. */
    record Granted(List<Integer> codes) implements Incoming {
        public int code(int filter) {
            return filter < codes.size() ? codes.get(filter) : Reasons.FIRST_FAILURE;
        }
    }

    /** The answer to an unsubscription. */
    record Unsubscribed() implements Incoming {}

    /**
     * The connection is over, and nothing follows.
     *
     * @param ousted whether the broker said that another client has taken the session
     */
    record Ended(String why, boolean ousted) implements Incoming {}
}
