package dev.landfall.connectors;

import dev.landfall.contract.ChangeSourceContract;
import dev.landfall.contract.memory.SampleTable;
import java.io.IOException;
import java.util.Map;

class MqttSourceTest extends ChangeSourceContract {
    @Override
    protected String url() throws IOException {
        return Servers.mosquitto().url();
    }

    @Override
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", source, "topic", table, "name", table, "qos", "2");
    }

    @Override
    protected void send(String source, SampleTable table) throws IOException {
        Servers.mosquitto().publish(table.name(), 2, JsonRows.lines(table).stream());
    }
}
