package dev.landfall.mqtt;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.util.Tls;
import dev.landfall.mqtt.wire.MqttBroker;
import dev.landfall.mqtt.wire.Version;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a URL and its options say of a broker, and of who logs in there. */
record MqttAddress(
        MqttBroker broker, @Nullable String user, @Nullable String password) {
    private static final Pattern URL =
            Pattern.compile("(?is)mqtts?://(?:(.*)@)?([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?/?");

    static MqttAddress of(Endpoint endpoint, Options options) {
        boolean secure = endpoint.scheme().equals("mqtts");
        Matcher url = URL.matcher(endpoint.url());
        int port = !url.matches() ? 0 : url.group(3) != null ? Integer.parseInt(url.group(3)) : secure ? 8883 : 1883;
        if (port < 1 || port > 65_535) {
            throw LandfallException.usage(
                    "Write the source like mqtt://user@host:1883, and give topics with " + MessageOptions.TOPIC + ".");
        }
        if (!secure) {
            Tls.refuse(options, "mqtts");
        }
        Version version = options.get(MqttOptions.VERSION)
                .map(typed -> typed.equals("5") ? Version.V5 : Version.V3)
                .orElse(null);
        return new MqttAddress(
                new MqttBroker(url.group(2), port, secure ? Tls.context(options) : null, version),
                url.group(1) == null ? options.get(SourceOptions.USER).orElse(null) : Endpoint.decode(url.group(1)),
                endpoint.password());
    }

    @Override
    public String toString() {
        return broker.toString();
    }
}
