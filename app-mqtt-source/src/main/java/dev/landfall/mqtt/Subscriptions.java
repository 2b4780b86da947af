package dev.landfall.mqtt;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.mqtt.topic.TopicFilter;
import dev.landfall.mqtt.wire.Incoming;
import dev.landfall.mqtt.wire.MqttConnection;
import dev.landfall.mqtt.wire.Reasons;
import dev.landfall.mqtt.wire.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Brings one connection's subscriptions in line with the options, without landing retained messages twice.
 *
 * <p>A session that the broker says it has may still lack a subscription, so each is made again. MQTT 5 can ask for no
 * retained messages with that. In 3.1.1 it waits until all that was queued has come; whatever is retained after that is
 * a repeat.
 */
final class Subscriptions {
    private final MqttConnection connection;
    private final int qos;
    private final boolean adopted;
    private final List<String> unwanted;
    private final List<TopicFilter> renewable = new ArrayList<>();
    private List<TopicFilter> asked = new ArrayList<>();
    private boolean renewed;

    /**
     * @param known those that the broker is thought to have
     * @param adopted whether the session may be another job's, which then has had the retained messages
     */
    Subscriptions(
            MqttConnection connection, List<TopicFilter> wanted, int qos, Map<String, Integer> known, boolean adopted) {
        this.adopted = adopted;
        this.connection = connection;
        this.qos = qos;
        List<String> names = wanted.stream().map(TopicFilter::subscription).toList();
        this.unwanted =
                known.keySet().stream().filter(name -> !names.contains(name)).toList();
        for (TopicFilter filter : wanted) {
            boolean stands = Objects.equals(known.get(filter.subscription()), qos);
            (stands && connection.version() == Version.V3 ? renewable : asked).add(filter);
        }
        if (!unwanted.isEmpty()) {
            connection.say(out -> out.unsubscribe(unwanted));
        }
        subscribe();
    }

    /** Nothing has come for a while. */
    void idle() {
        if (!renewed && asked.isEmpty()) {
            renewed = true;
            asked = renewable;
            subscribe();
        }
    }

    private void subscribe() {
        if (!asked.isEmpty()) {
            connection.say(out ->
                    out.subscribe(asked.stream().map(TopicFilter::subscription).toList(), qos, adopted));
        }
    }

    boolean isRepeat(Incoming.Message message) {
        return renewed
                && message.retained()
                && renewable.stream().anyMatch(filter -> filter.match(message.topic()) != null);
    }

    /** Notes what an answer does to the broker's subscriptions. */
    void apply(Incoming answer, Map<String, Integer> filters) {
        if (answer instanceof Incoming.Granted granted) {
            for (int i = 0; i < asked.size(); i++) {
                if (granted.code(i) < Reasons.FIRST_FAILURE) {
                    filters.put(asked.get(i).subscription(), qos);
                }
            }
        } else if (answer instanceof Incoming.Unsubscribed) {
            unwanted.forEach(filters::remove);
        }
    }

    /** Tells of an answer, and throws if it refuses a filter. */
    void conclude(Incoming.Granted granted, ChangeSource.Listener listener) {
        for (int i = 0; i < asked.size(); i++) {
            int code = granted.code(i);
            if (code >= Reasons.FIRST_FAILURE) {
                throw LandfallException.usage(
                        "The broker refuses the subscription to %s: %s. Check --topic, and what this login may read."
                                .formatted(asked.get(i).subscription(), Reasons.of(code)));
            }
            listener.notice("Subscribed to %s with QoS %s%s."
                    .formatted(
                            asked.get(i).subscription(), code, code < qos ? ", the most that the broker gives" : ""));
        }
        asked = List.of();
    }
}
