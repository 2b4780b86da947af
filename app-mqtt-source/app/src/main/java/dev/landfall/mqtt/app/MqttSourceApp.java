package dev.landfall.mqtt.app;

import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.Option;
import dev.landfall.mqtt.MqttConnector;
import dev.landfall.streaming.source.SourceApp;
import java.util.List;

/** Subscribes to an MQTT broker, and sends its messages as rows. */
public final class MqttSourceApp {
    private static final ChangeSourceConnector CONNECTOR = new MqttConnector();

    public static final List<Option<?>> OPTIONS = SourceApp.options(CONNECTOR);

    private MqttSourceApp() {}

    public static void main(String[] arguments) {
        SourceApp.run(arguments, CONNECTOR);
    }
}
