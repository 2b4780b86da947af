package dev.landfall.cli.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MqttTest extends MqttFixture {
    @Test
    void fieldsAndTopicLevelsBecomeColumnsAndABadMessageIsAReject() {
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic + "/+line/#sensor")) {
            broker.publish(topic + "/7/oil/level", 1, "{\"id\":1}");
            warehouse.await(sync, 1);
            broker.publish(topic + "/7/x", 1, "{oops");
            broker.publish(topic + "/八", 0, "{\"id\":3,\"note\":\"new\"}");
            warehouse.await(sync, 2);
            assertThat(sync.notices()).contains("by MQTT 5.");
        }
        assertThat(warehouse.rows("id, note, line, sensor, _topic, _retained"))
                .containsExactly("1||7|oil/level|" + topic + "/7/oil/level|f", "3|new|八||" + topic + "/八|f");
        assertThat(warehouse.rejects()).singleElement().asString().contains("{oops", topic + "/7/x");
    }

    @Test
    void aMisspeltMaskStopsTheSyncAndLosesNoMessage() {
        Relayed misspelt = warehouse.ready(broker.url(), "topic=" + topic, "transform=mask(telephone)");
        broker.publish(topic, 1, "{\"phone\":\"s3cr3t\"}");

        assertThat(misspelt.awaitEnd().toString()).contains("no column telephone so far");
        try (Relayed sync = warehouse.sync(broker.url(), "topic=" + topic, "transform=mask(phone)")) {
            warehouse.await(sync, 1);
        }
        assertThat(warehouse.rows("phone")).containsExactly("******");
    }

    @Test
    void messagesAreTransformedAndABrokenOneIsWithheldWhereAColumnIsMasked() {
        try (Relayed sync = warehouse.ready(
                broker.url(),
                "topic=" + topic,
                "transform=mask(phone)",
                "transform=filter(id > 1)",
                "max-rows-per-second=50")) {
            broker.publish(topic, 1, Stream.of("{\"phone\": s3cr3t", "{\"id\":1}", "{\"id\":2,\"phone\":\"s3cr3t\"}"));
            warehouse.await(sync, 1);
            assertThat(sync.stop().total()).isEqualTo(new RowCounts(3, 1, 1, 1, 0));
        }
        assertThat(warehouse.rows("id, phone")).containsExactly("2|******");
        assertThat(warehouse.rejects())
                .singleElement()
                .asString()
                .contains("Withheld")
                .doesNotContain("s3cr3t");
    }

    @Test
    void plainValuesLandAndALevelCanBeTheKey() {
        try (Relayed sync =
                warehouse.ready(broker.url(), "topic=" + topic + "/+sensor", "key=sensor", "type-map=value=text")) {
            broker.publish(topic + "/heat", 1, Stream.of("20", "21.5"));
            sync.await("the later value holds", () -> warehouse.count("value::text = '21.5'") == 1);
            broker.publish(topic + "/lamp", 1, "ON");
            broker.publish(topic + "/since", 1, "12:30 today");
            warehouse.await(sync, 3);
        }
        assertThat(warehouse.rows("sensor, value")).containsExactly("heat|21.5", "lamp|ON", "since|12:30 today");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "5"})
    void whatIsPublishedDuringAStopArrivesAndARetainedMessageLandsOnce(String version) throws IOException {
        String[] options = {"topic=" + topic, "mqtt-version=" + version};
        broker.publish(topic, 1, "{\"id\":0}", "-r");
        try (Relayed sync = warehouse.ready(broker.url(), options)) {
            warehouse.await(sync, 1);
        }
        broker.publish(topic, 1, ids(1, 5));
        try (Relayed sync = warehouse.ready(broker.url(), options)) {
            warehouse.await(sync, 6);
            broker.close();
            broker.start();
            sync.await("it subscribes again", () -> sync.notices().split("Subscribed to", -1).length == 3);
            broker.publish(topic, 1, ids(6, 6));
            sync.await("the last has landed", () -> warehouse.count("id = 6") > 0);
        }
        assertThat(warehouse.rows("id, _retained")).containsExactly("0|t", "1|f", "2|f", "3|f", "4|f", "5|f", "6|f");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "5"})
    void aStopInMidStreamRepeatsNothing(String version) {
        String[] options = {"topic=" + topic, "mqtt-version=" + version};
        CompletableFuture<Void> publishing;
        try (Relayed sync = warehouse.ready(broker.url(), options)) {
            publishing = CompletableFuture.runAsync(() -> broker.publish(topic, 1, ids(1, 200)));
            warehouse.await(sync, 1);
        }
        publishing.join();
        try (Relayed sync = warehouse.sync(broker.url(), options)) {
            sync.await("the last has landed", () -> warehouse.count("id = 200") > 0);
        }
        assertThat(warehouse.rows("id"))
                .isEqualTo(IntStream.rangeClosed(1, 200)
                        .mapToObj(Integer::toString)
                        .toList());
    }

    @Test
    void aChangedTopicEndsTheOldSubscription() {
        warehouse
                .ready(broker.url(), "topic=" + topic + "/old," + topic + "/kept")
                .close();
        broker.publish(topic + "/old", 1, ids(1, 1));
        broker.publish(topic + "/kept", 1, ids(2, 2));
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic + "/kept," + topic + "/new")) {
            broker.publish(topic + "/old", 1, ids(3, 3));
            broker.publish(topic + "/new", 1, ids(4, 4));
            warehouse.await(sync, 2);
        }
        assertThat(warehouse.rows("id")).containsExactly("2", "4");
        assertThat(warehouse.rejects()).singleElement().asString().contains(topic + "/old", "--topic");
    }

    @Test
    void twoJobsHaveTheirOwnSessionsAndCanShareASubscription() {
        Warehouse other = new Warehouse();
        String shared = "topic=$share/loaders/" + topic;
        try (Relayed first = warehouse.ready(broker.url(), shared);
                Relayed second = other.ready(broker.url(), shared)) {
            broker.publish(topic, 1, ids(1, 10));
            first.await("all have landed", () -> warehouse.count() + other.count() == 10);
            assertThat(first.notices() + second.notices()).doesNotContain("Lost");
        }
        assertThat(warehouse.rows("id")).hasSize(5).doesNotContainAnyElementsOf(other.rows("id"));
    }

    @Test
    void aLargeMessageLandsAndOnePastTheLimitIsARejectThatIsKeptWhole() throws IOException {
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic, "max-message-size=4MB")) {
            for (int size : List.of(1, 3 << 20, 5 << 20, 2)) {
                broker.publish(topic, 1, "{\"body\":\"" + "x".repeat(size) + "\"}");
            }
            warehouse.await(sync, 3);
        }
        assertThat(warehouse.rows("length(body)")).containsExactly("1", "3145728", "2");
        assertThat(warehouse.rejects()).singleElement().asString().contains("5242891 bytes", "--max-message-size");
        Path kept = Path.of(warehouse
                .database()
                .value("select reason from _landfall.rejects")
                .replaceFirst(".* kept in (.*)\\.", "$1"));
        assertThat(kept).hasSize((5 << 20) + "{\"body\":\"\"}".length());
        Files.delete(kept);
    }

    @Test
    void anOutageOfTheTargetLosesAndRepeatsNothing() {
        try (TcpProxy proxy = new TcpProxy(TestServer.postgres());
                Relayed sync =
                        new Warehouse(warehouse.database().through(proxy)).ready(broker.url(), "topic=" + topic)) {
            broker.publish(topic, 1, ids(1, 10));
            warehouse.await(sync, 10);
            proxy.pauseAfter(0);
            broker.publish(topic, 0, ids(11, 20));
            broker.publish(topic, 1, ids(21, 100));
            proxy.awaitPaused();
            proxy.cutConnections();
            proxy.resume();
            warehouse.await(sync, 100);
        }
        assertThat(warehouse.rows("id")).hasSize(100).doesNotHaveDuplicates();
        assertThat(warehouse.rejects()).isEmpty();
    }

    @Test
    void aNewTargetGetsTheRetainedMessagesThoughItsClientIdHasASession() {
        broker.publish(topic, 1, "{\"id\":0}", "-r");
        for (Warehouse target : List.of(warehouse, new Warehouse())) {
            try (Relayed sync = target.ready(broker.url(), "topic=" + topic, "client-id=" + topic)) {
                target.await(sync, 1);
            }
            assertThat(target.rows("id, _retained")).containsExactly("0|t");
        }
    }

    @Test
    void whatFindsNoRoomAtQos0IsCounted() throws SQLException {
        String large = "{\"body\":\"" + "x".repeat(1 << 20) + "\"}";
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic, "qos=0")) {
            broker.publish(topic, 0, large);
            warehouse.await(sync, 1);
            try (Connection blocker = warehouse.block()) {
                broker.publish(topic, 0, large);
                warehouse.awaitBlocked();
                broker.publish(topic, 1, large, "--repeat", "48");
            }
            sync.await("it tells of drops", () -> sync.notices().contains("Dropped"));
            sync.stop();
            long dropped =
                    Long.parseLong(sync.notices().replaceFirst("(?s).*Dropped (\\d+) messages of QoS 0.*", "$1"));
            assertThat(warehouse.count() + dropped).isEqualTo(50);
        }
    }

    @Test
    void wrongOptionsAreRefusedWithTheRemedy() {
        Map.of(
                        List.of(broker.url()), "Say what to subscribe to",
                        List.of(broker.url() + "/a/b", "--topic=a"), "give topics with --topic",
                        List.of(broker.url(), "--topic=a/+,a/#"), "match both a/+ and a/#",
                        List.of(broker.url(), "--topic=a", "--tls-ca=ca.pem"), "mqtts://",
                        List.of(broker.url(), "--topic=a", "--sender-zone=UTC"), "does not apply")
                .forEach((arguments, remedy) -> assertThat(Outcome.of(Stream.concat(
                                                Stream.of(
                                                        "sync",
                                                        "--target",
                                                        warehouse.database().url(),
                                                        "--source"),
                                                arguments.stream())
                                        .toArray(String[]::new))
                                .exits(2)
                                .err())
                        .contains(remedy));
    }
}
