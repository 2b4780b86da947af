package dev.landfall.mqtt;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.messages.MessageRows;
import dev.landfall.mqtt.wire.Login;
import dev.landfall.mqtt.wire.MqttConnection;
import java.util.List;
import java.util.stream.Stream;

/** Serves {@code mqtt://} and {@code mqtts://}. */
public final class MqttConnector implements ChangeSourceConnector {
    @Override
    public List<String> schemes() {
        return List.of("mqtt", "mqtts");
    }

    @Override
    public String description() {
        return "The topics of an MQTT broker.";
    }

    @Override
    public String example() {
        return "mqtt://broker warehouse --topic 'plant/#'";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.of(
                        MessageOptions.TLS,
                        List.<Option<?>>of(MessageOptions.TOPIC, MessageOptions.MAX_MESSAGE_SIZE, SourceOptions.USER),
                        MqttOptions.ALL,
                        MessageRows.OPTIONS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public String streamApp() {
        return "mqtt-source";
    }

    @Override
    public ChangeSource open(Endpoint endpoint, Options options) {
        return new MqttSource(MqttSettings.of(endpoint, options));
    }

    /** It uses a session of its own, which ends with the connection, so that no job's is disturbed. */
    @Override
    public String check(Endpoint endpoint, Options options) {
        MqttAddress address = MqttAddress.of(endpoint, options);
        Login login = new Login(SessionState.fresh().clientId(), address.user(), address.password(), false, 0);
        try (MqttConnection connection = address.broker().connect(login, 0)) {
            connection.leave();
            return "Logged in %s, by MQTT %s."
                    .formatted(address.user() == null ? "with no user" : "as " + address.user(), connection.version());
        }
    }
}
