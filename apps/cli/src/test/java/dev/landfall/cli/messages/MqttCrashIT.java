package dev.landfall.cli.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.connection.Home;
import dev.landfall.testkit.Await;
import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MqttCrashIT extends MqttFixture {
    @Test
    void messagesThatWereNotCommittedComeAgainAfterAKill() throws Exception {
        warehouse.ready(broker.url(), "topic=" + topic, "key=id").close();
        broker.publish(topic, 1, ids(0, 0));
        try (LandfallProcess process = warehouse.process(broker.url(), "--topic", topic, "--key", "id")) {
            Await.until("the first has landed", () -> warehouse.count() == 1);
            try (Connection blocker = warehouse.block()) {
                broker.publish(topic, 1, ids(1, 50));
                warehouse.awaitBlocked();
                process.kill();
            }
        }
        assertThat(warehouse.count()).isEqualTo(1);
        try (Relayed sync = warehouse.sync(broker.url(), "topic=" + topic, "key=id")) {
            warehouse.await(sync, 51);
        }
        assertThat(warehouse.rows("id")).hasSize(51).doesNotHaveDuplicates();
    }

    /** The broker is stopped while a write waits, so that the commit takes and its acknowledgements go nowhere. */
    @Test
    void atQos2ACommitThatWasNeverAcknowledgedIsNotRepeated() throws Exception {
        String[] options = {"topic=" + topic, "qos=2"};
        warehouse.ready(broker.url(), options).close();
        broker.publish(topic, 2, ids(1, 100));
        try (LandfallProcess process = warehouse.process(broker.url(), "--topic", topic, "--qos", "2")) {
            Await.until("the first have landed", () -> warehouse.count() == 100);
            try (Connection blocker = warehouse.block()) {
                broker.publish(topic, 2, ids(101, 300));
                warehouse.awaitBlocked();
                broker.close();
            }
            Await.until("the commit takes", () -> warehouse.count() > 100);
            process.kill();
        }
        broker.start();
        try (Relayed sync = warehouse.sync(broker.url(), options)) {
            sync.await("the last has landed", () -> warehouse.count("id = 300") > 0);
        }
        assertThat(warehouse.rows("id")).hasSize(300).doesNotHaveDuplicates();
    }

    /** The broker is played by hand, since Mosquitto cannot be made to pause within a message. */
    @Test
    void theDraftOfAnOversizedMessageIsRemovedOnceItsProcessIsDead() throws Exception {
        String welcome = "2003000000";
        String publishOfTwoMegabytes = "3080808001" + "000174" + "00";
        File folder = Home.path().resolve("oversized").toFile();
        Supplier<List<File>> drafts = () -> Stream.ofNullable(folder.listFiles())
                .flatMap(Stream::of)
                .filter(file -> file.getName().endsWith(".draft") && file.length() > 0)
                .toList();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                LandfallProcess process = warehouse.process(
                        "mqtt://127.0.0.1:" + server.getLocalPort(), "--topic", "t", "--max-message-size", "1MB")) {
            server.setSoTimeout(60_000);
            try (Socket client = server.accept()) {
                client.getOutputStream().write(HexFormat.of().parseHex(welcome + publishOfTwoMegabytes));
                client.getOutputStream().write(new byte[200_000]);
                Await.until("a part is written", () -> !drafts.get().isEmpty());

                new Warehouse().ready(broker.url(), "topic=" + topic).close();
                assertThat(drafts.get()).hasSize(1);
                process.kill();
            }
        }
        assertThat(drafts.get()).hasSize(1);

        warehouse.ready(broker.url(), "topic=" + topic).close();
        assertThat(drafts.get()).isEmpty();
    }
}
