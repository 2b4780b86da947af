package dev.landfall.cli.messages;

import dev.landfall.testkit.TestMosquitto;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A broker for each class of tests, and a warehouse and a topic for each test. */
abstract class MqttFixture {
    static TestMosquitto broker;

    final Warehouse warehouse = new Warehouse();
    final String topic = warehouse.database().name();

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new TestMosquitto(folder, "max_queued_messages 0");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    static Stream<String> ids(int from, int to) {
        return IntStream.rangeClosed(from, to).mapToObj(id -> "{\"id\":" + id + "}");
    }
}
