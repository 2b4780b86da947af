package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestMosquitto;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MQTT and syslog into MariaDB, whose rows and names have lower limits. */
class MariadbMessagesTest {

    private final TestDatabase target = TestServer.mariadb().newDatabase("messages");

    private static Relayed ready(Relayed sync, String word) {
        sync.await("it is ready", () -> sync.notices().contains(word));
        return sync;
    }

    @Test
    void aFloodOfFieldsAndNamesThatItRefusesLoseNothing(@TempDir Path folder) throws IOException {
        String flood = IntStream.range(0, 600)
                .mapToObj(field -> "\"f" + field + "\":\"" + "x".repeat(39) + "\"")
                .collect(joining(
                        ",",
                        "{\"😀\":1,\"DB_ROW_ID\":2,\"_landfall_position\":3,\"e\":4,\"é\":5,\"ς\":6,\"σ\":6,",
                        ",\"id\":7}"));
        try (TestMosquitto broker = new TestMosquitto(folder)) {
            broker.publish("t", 1, flood, "-r");
            try (Relayed sync = Relayed.of(broker.url(), target.url(), "topic=t", "key=id")) {
                assertThat(ready(sync, "created").stop().total()).isEqualTo(new RowCounts(1, 1, 0, 0, 0));
            }
        }
        assertThat(target.rows("select id, e, `é`, length(f146), json_length(_extra), left(_extra, 7) from mqtt_t"))
                .containsExactly(List.of("7", "4", "5", "39", "457", "{\"😀\":1,"));
    }

    @Test
    void syslogLandsWithItsTimeItsStructuredDataAndItsRawBytes() throws IOException {
        int port = TestServer.freePort();
        try (Relayed sync = ready(Relayed.of("syslog+tcp://127.0.0.1:" + port, target.url()), "Listening");
                Socket sender = SyslogFixture.connect(port)) {
            sender.getOutputStream()
                    .write("<11>1 2030-01-02T03:04:05.5+01:00 h a - - [x y=\"z\"] é\n".getBytes(ISO_8859_1));
        }
        assertThat(
                        target.rows(
                                "select concat(logged_at), severity, structured_data, message, right(hex(_raw), 2) from syslog_messages"))
                .containsExactly(List.of("2030-01-02 02:04:05.500000", "3", "{\"x\":{\"y\":\"z\"}}", "\uFFFD", "E9"));
    }
}
