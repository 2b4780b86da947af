package dev.landfall.streamtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.Churn;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.kafka.TestBroker;
import org.junit.jupiter.api.Test;

/** The system properties {@code churn.rounds} and {@code churn.seed} make this test longer, or another. */
class CaptureIT {
    @Test
    void randomChangesKillsAndRestartsLeaveTheTablesEqual() throws Exception {
        try (TestServer from = TestServer.newMariadb("--log-bin=binlog", "--binlog-format=ROW");
                TestServer to = TestServer.newPostgres();
                Rig rig = new Rig(TestBroker.shared(), from.newDatabase("shop"), to.newDatabase("warehouse"))) {
            Churn churn = new Churn(rig.source);
            App source = rig.capture();
            App sink = rig.sink("ods-model-sync");
            for (int round = 0; round < Churn.ROUNDS; round++) {
                awaitEqual(rig, churn);
                churn.round();
                TestServer restarted = round % 2 == 0 ? from : to;
                restarted.stop();
                restarted.start();
                churn.round();
                if (round % 2 == 0) {
                    sink.kill();
                    sink = rig.sink("ods-model-sync");
                } else {
                    source.kill();
                    source = rig.capture();
                }
                churn.round();
            }
            awaitEqual(rig, churn);
            assertThat(rig.target.count("_landfall.rejects")).isZero();
        }
    }

    @Test
    void aMaskedValueDoesNotReachKafkaUnderItsTablesNewName() throws Exception {
        try (TestServer from = TestServer.newMariadb("--log-bin=binlog", "--binlog-format=ROW")) {
            TestDatabase shop = from.newDatabase("shop");
            shop.execute(
                    "create table people (id int primary key, phone text)",
                    "insert into people values (1, 'pin 4711')");
            try (Rig rig = new Rig(TestBroker.shared(), shop, shop)) {
                App source = rig.capture("--transform=mask(people.phone, 3, 0)");
                Await.until("the copy is sent", () -> sent(rig).contains("pin*****"));

                shop.execute("set sql_log_bin = 0", "create table saved (primary key (id)) as select * from people");
                source.awaitLog("saved is held");
                shop.execute("rename table people to folk", "insert into folk values (2, 'pin 4711')");
                source.awaitLog("under that name too");

                assertThat(sent(rig)).doesNotContain("pin 4711");
            }
        }
    }

    private static String sent(Rig rig) {
        return rig.records(rig.topic).stream()
                .filter(record -> record.value() != null)
                .map(record -> new String(record.value(), UTF_8))
                .collect(joining());
    }

    /** The counts come first, since verify takes a JVM. */
    private static void awaitEqual(Rig rig, Churn churn) throws Exception {
        churn.tables()
                .forEach(table ->
                        rig.await("select count(*) from ods.shop_" + table, Long.toString(rig.source.count(table))));
        String verdict = "";
        for (int tries = 0; tries < 20 && !verdict.startsWith("0 "); tries++) {
            verdict = rig.landfall("verify", "--table", String.join(",", churn.tables()));
        }
        assertThat(verdict).startsWith("0 ");
    }
}
