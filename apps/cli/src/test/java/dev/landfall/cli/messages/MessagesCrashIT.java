package dev.landfall.cli.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.engine.connection.Home;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestMosquitto;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

class MessagesCrashIT {
    private static TestMosquitto broker;

    private final Warehouse warehouse = new Warehouse();
    private final String topic = warehouse.database().name();

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new TestMosquitto(folder, "max_queued_messages 0");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void messagesThatWereNotCommittedComeAgainAfterAKill() throws Exception {
        warehouse.ready(broker.url(), "topic=" + topic, "key=id").close();
        broker.publish(topic, 1, MqttTest.ids(0, 0));
        try (LandfallProcess process = warehouse.process(broker.url(), "--topic", topic, "--key", "id")) {
            Await.until("the first has landed", () -> warehouse.count() == 1);
            try (Connection blocker = warehouse.block()) {
                broker.publish(topic, 1, MqttTest.ids(1, 50));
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
        broker.publish(topic, 2, MqttTest.ids(1, 100));
        try (LandfallProcess process = warehouse.process(broker.url(), "--topic", topic, "--qos", "2")) {
            Await.until("the first have landed", () -> warehouse.count() == 100);
            try (Connection blocker = warehouse.block()) {
                broker.publish(topic, 2, MqttTest.ids(101, 300));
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

    @Test
    void syslogKeepsWhatWasCommittedAtAKillAndAllThatWasSentAtSigterm() throws Exception {
        int port = TestServer.freePort();
        String url = "syslog+tcp://127.0.0.1:" + port;
        try (LandfallProcess process = warehouse.process(url);
                Socket sender = SyslogTest.connect(port)) {
            for (int id = 1; warehouse.count() == 0; id += 500) {
                sender.getOutputStream().write(SyslogTest.lines(id, id + 499, 10));
            }
            process.kill();
        }
        Outcome outcome;
        try (LandfallProcess process = warehouse.process(url)) {
            try (Socket sender = SyslogTest.connect(port)) {
                sender.getOutputStream().write(SyslogTest.lines(10_000_001, 10_020_000, 10));
            }
            process.signal("TERM");
            outcome = process.await().exits(0);
        }
        assertThat(outcome.table().get("written").asLong()).isGreaterThanOrEqualTo(20_000);
        assertThat(warehouse.count("process_id::int > 10000000")).isEqualTo(20_000);
        assertThat(
                        warehouse
                                .database()
                                .value(
                                        "select count(*) = max(process_id::int) and count(*) = count(distinct process_id) from ods.m where process_id::int <= 10000000"))
                .isEqualTo("t");
    }

    @Test
    void syslogsSpoolOutlastsAKillAndLandsOnceWhetherOrNotTheLastCommitTook(@TempDir Path copy) throws Exception {
        int port = TestServer.freePort();
        String url = "syslog+tcp://127.0.0.1:" + port;
        Path spool = Home.path().resolve("spool").resolve("syslog+tcp-127.0.0.1-" + port);

        try (LandfallProcess process = warehouse.process(url);
                Socket sender = SyslogTest.connect(port)) {
            try (Connection blocker = warehouse.block()) {
                sender.getOutputStream().write(SyslogTest.lines(1, 100, 10));
                warehouse.awaitBlocked();
                process.kill();
            }
        }
        // Putting the files back is as if the next run had died between its commit and their removal.
        FileSystemUtils.copyRecursively(spool, copy);
        warehouse.ready(url).close();
        FileSystemUtils.copyRecursively(copy, spool);
        warehouse.ready(url).close();

        assertThat(warehouse.rows("process_id")).hasSize(100).doesNotHaveDuplicates();
    }
}
