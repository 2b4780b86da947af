package dev.landfall.mqtt;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Parsers;
import java.time.Duration;
import java.util.List;

/** The options of an MQTT source. */
public final class MqttOptions {
    public static final Option<Integer> QOS = Option.one(
                    "qos",
                    "N",
                    Parsers.between(0, 2),
                    "The QoS of MQTT subscriptions: 0 (at most once), 1 (at least once) or 2 (once).")
            .withDefault("1")
            .basic();
    public static final Option<String> CLIENT_ID = Option.text(
            "client-id",
            "ID",
            "The MQTT client id, which no other client may use. Default: a random one, kept with the job.");
    public static final Option<String> VERSION = Option.one(
            "mqtt-version",
            "VERSION",
            MqttOptions::version,
            "5 or 3.1.1. Default: 5, or 3.1.1 if the broker refuses that.");
    public static final Option<Duration> SESSION_EXPIRY = Option.one(
            "session-expiry",
            "TIME",
            Parsers::duration,
            "How long an MQTT 5 broker keeps messages while Landfall is away. Default: no limit.");

    public static final List<Option<?>> ALL = List.of(QOS, CLIENT_ID, VERSION, SESSION_EXPIRY);

    private MqttOptions() {}

    private static String version(String text) {
        if (!List.of("5", "3.1.1").contains(text)) {
            throw new IllegalArgumentException("5 or 3.1.1");
        }
        return text;
    }
}
