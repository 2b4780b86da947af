package dev.landfall.mqtt.wire;

import java.util.Map;

/**
 * A broker's answer to a login.
 *
 * @param code 0 if it is accepted
 * @param resumed whether the broker still has the client's session
 * @param numbers the properties that are numbers, by their ids
 */
record ConnAck(int code, boolean resumed, Map<Integer, Long> numbers) {
    static final int SESSION_EXPIRY = 0x11;
    static final int KEEP_ALIVE = 0x13;
    static final int RECEIVE_MAXIMUM = 0x21;
}
