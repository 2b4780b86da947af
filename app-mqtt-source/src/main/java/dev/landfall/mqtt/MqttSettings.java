package dev.landfall.mqtt;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.messages.MessageRows;
import dev.landfall.messages.OversizedBody;
import dev.landfall.mqtt.topic.TopicFilter;
import dev.landfall.mqtt.wire.Login;
import dev.landfall.mqtt.wire.MqttBroker;
import dev.landfall.mqtt.wire.Version;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's options, checked. */
record MqttSettings(MqttAddress address, List<TopicFilter> filters, Options options) {

    static MqttSettings of(Endpoint endpoint, Options options) {
        MqttAddress address = MqttAddress.of(endpoint, options);
        List<TopicFilter> filters = options.all(MessageOptions.TOPIC).stream()
                .distinct()
                .map(TopicFilter::parse)
                .toList();
        if (filters.isEmpty()) {
            throw LandfallException.usage(
                    "Say what to subscribe to, such as: " + MessageOptions.TOPIC + " 'sensors/#'.");
        }
        for (int i = 0; i < filters.size(); i++) {
            for (TopicFilter earlier : filters.subList(0, i)) {
                if (earlier.overlaps(filters.get(i))) {
                    throw LandfallException.usage(
                            "Some topics match both %s and %s, and a broker may send their messages twice. Give one filter that covers both."
                                    .formatted(earlier, filters.get(i)));
                }
            }
        }
        if (options.has(MqttOptions.SESSION_EXPIRY) && address.broker().version() == Version.V3) {
            throw LandfallException.usage(
                    MqttOptions.SESSION_EXPIRY + " needs MQTT 5. In 3.1.1 the broker alone decides.");
        }
        MessageRows.check(options, TopicRows.CONTROL);
        return new MqttSettings(address, filters, options);
    }

    MqttBroker broker() {
        return address.broker();
    }

    int qos() {
        return options.value(MqttOptions.QOS);
    }

    int payloadLimit() {
        return OversizedBody.limit(options);
    }

    @Nullable
    String clientId() {
        return options.get(MqttOptions.CLIENT_ID).orElse(null);
    }

    Login login(String clientId) {
        long expiry =
                options.get(MqttOptions.SESSION_EXPIRY).map(Duration::toSeconds).orElse(Login.NEVER);
        return new Login(clientId, address.user(), address.password(), true, Math.min(expiry, Login.NEVER));
    }

    /** Topics name the table only while nothing else does, so that they can be changed. */
    SourceName table() {
        boolean named = options.has(SyncOptions.NAME) || options.has(SyncOptions.TARGET_TABLE);
        String stem = named ? "" : filters.get(0).stem();
        return new SourceName(
                options.get(SyncOptions.NAME).orElse("mqtt"), new TablePath("", stem.isEmpty() ? "messages" : stem));
    }
}
