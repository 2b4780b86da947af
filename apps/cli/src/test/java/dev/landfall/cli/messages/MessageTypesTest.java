package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.Socket;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One odd message changes no column's type. */
class MessageTypesTest extends MqttFixture {
    private void publish(String... messages) {
        broker.publish(topic, 1, Stream.of(messages).map(message -> message.replace('\'', '"')));
    }

    @Test
    void anOddValueIsARejectAlsoAfterARestartUntilAnOptionSettlesIt() {
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic)) {
            publish("{'id':1,'temp':9.5}", "{'id':2,'temp':100}");
            warehouse.await(sync, 2);
        }
        warehouse.database().execute("create view mean as select round(avg(temp), 1) as temp from ods.m");
        try (Relayed sync = warehouse.sync(broker.url(), "topic=" + topic)) {
            publish("{'id':3,'temp':'n/a'}", "{'id':4,'temp':{'c':1}}", "{'id':5,'temp':true}", "{'id':6,'temp':10.5}");
            warehouse.await(sync, 3);
            assertThat(sync.stop().total()).isEqualTo(new RowCounts(4, 1, 3, 0, 0));
        }
        assertThat(warehouse.rejects())
                .hasSize(3)
                .allSatisfy(reject -> assertThat(reject).contains("--null-text", "--type-map"));
        try (Relayed sync = warehouse.sync(broker.url(), "topic=" + topic, "null-text=n/a")) {
            publish("{'id':7,'temp':'n/a'}");
            warehouse.await(sync, 4);
        }

        assertThat(warehouse.database().value("select temp from mean")).isEqualTo("40.0");
    }

    @Test
    void aUsersColumnOfTextTakesWhatFollowsANumber() {
        warehouse.database().execute("create schema ods", "create table ods.m (code text, _received_at timestamptz)");
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic, "mode=append")) {
            publish("{'code':17}");
            warehouse.await(sync, 1);
            publish("{'code':'007'}");
            warehouse.await(sync, 2);
        }

        assertThat(warehouse.rows("code")).containsExactly("17", "007");
    }

    @Test
    void syslogsPayloadsAreReadAsBeforeBesideAnOddOne() throws IOException {
        int port = TestServer.freePort();
        try (Relayed sync = warehouse.ready(
                        "syslog+tcp://127.0.0.1:" + port, "format=csv", "separator=;", "columns=id,amount");
                Socket sender = SyslogFixture.connect(port)) {
            sender.getOutputStream().write("<11>1 - h a - - - 1;9,50\n".getBytes(UTF_8));
            warehouse.await(sync, 1);
            sender.getOutputStream()
                    .write("<11>1 - h a - - - 2;-\n<11>1 - h a - - - 3;2,50\n<11>1 - h a - - - 4;1.234\n"
                            .getBytes(UTF_8));
            warehouse.await(sync, 3);
        }

        assertThat(warehouse.rows("id, amount")).containsExactly("1|9.50", "3|2.50", "4|1234");
        assertThat(warehouse.rejects()).singleElement().asString().contains("--null-text");
    }
}
