package dev.landfall.cli.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.Await;
import java.sql.Connection;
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
}
