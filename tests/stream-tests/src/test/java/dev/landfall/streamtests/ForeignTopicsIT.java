package dev.landfall.streamtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.messages.ChangeBatchFormat;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.kafka.TestBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

class ForeignTopicsIT {
    private static final String ROW = """
            {"type":"struct","optional":true,"field":"%s","fields":[{"type":"int32","field":"id"},{"type":"string","optional":true,"field":"note"}]}""";
    private static final String ENVELOPE = """
            {"schema":{"type":"struct","name":"shop.public.orders.Envelope","fields":[%s,%s,{"type":"string","field":"op"},
              {"type":"struct","field":"source","fields":[{"type":"string","field":"name"},{"type":"string","field":"db"},
                {"type":"string","field":"schema"},{"type":"string","field":"table"}]}]},
             "payload":{"before":%s,"after":%s,"op":"%s","source":{"name":"shop","db":"shop","schema":"public","table":"orders"}}}""";

    private static final TestBroker broker = TestBroker.shared();

    private static Rig rig() {
        return new Rig(
                broker,
                TestServer.postgres().newDatabase("shop"),
                TestServer.postgres().newDatabase("dw"));
    }

    private static String key(int id) {
        return """
                {"schema":{"type":"struct","fields":[{"type":"int32","field":"id"}]},"payload":{"id":%s}}""".formatted(id);
    }

    private static String change(String operation, int id, String note) {
        String row = "{\"id\":%s,\"note\":\"%s\"}".formatted(id, note);
        boolean delete = operation.equals("d");
        return ENVELOPE.formatted(
                ROW.formatted("before"), ROW.formatted("after"), delete ? row : null, delete ? null : row, operation);
    }

    @Test
    void debeziumsChangesApplyInOrderAndAGapStopsTheSinkUntilItIsAccepted() throws Exception {
        try (Rig rig = rig();
                Admin admin = broker.admin()) {
            App sink = rig.sink("ods-model-sync");
            rig.await("select count(*) from _landfall.offsets", "4");
            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, rig.topic);
            assertThat(admin.describeConfigs(List.of(topic))
                            .all()
                            .get()
                            .get(topic)
                            .get("retention.ms")
                            .value())
                    .isEqualTo("-1");

            rig.produce(
                    key(1),
                    change("c", 1, "a"),
                    key(2),
                    change("c", 2, "b"),
                    key(3),
                    change("r", 3, "c"),
                    key(1),
                    change("u", 1, "later"),
                    key(2),
                    change("d", 2, "b"),
                    key(2),
                    null,
                    key(3),
                    null,
                    key(4),
                    change("c", 4, "d"));
            rig.await("select id || note from ods.shop_orders order by id", "1later", "4d");
            assertThat(rig.target.count("_landfall.rejects")).isZero();
            rig.produce(1, null, change("c", 8, "no key").getBytes(UTF_8));
            rig.await("select count(*) from _landfall.rejects", "1");

            sink.signal("TERM");
            assertThat(sink.awaitExit()).isZero();
            rig.produce(key(5), change("c", 5, "lost"), key(6), change("c", 6, "kept"));
            admin.deleteRecords(Map.of(new TopicPartition(rig.topic, 0), RecordsToDelete.beforeOffset(9)))
                    .all()
                    .get();
            App stopped = rig.sink("ods-model-sync");
            assertThat(stopped.awaitExit()).isEqualTo(1);
            assertThat(stopped.log()).contains("no longer has offset 8", "--accept-gap");
            assertThat(rig.target.count("ods.shop_orders")).isEqualTo(2);

            // As if the broker had lost the end of another partition.
            rig.target.execute("update _landfall.offsets set next_offset = 50 where stream_partition like '%-1 %'");
            App accepting = rig.sink("ods-model-sync", "--accept-gap=true");
            rig.await("select id from ods.shop_orders order by id", "1", "4", "6");
            accepting.awaitLog("Going on from the partition's end");
            rig.produce(1, key(7), change("c", 7, "after").getBytes(UTF_8));
            rig.await("select id from ods.shop_orders order by id", "1", "4", "6", "7");
            assertThat(
                            rig.target.value(
                                    "select rows_rejected from _landfall.loads where target_table = 'unreadable' order by id desc limit 1"))
                    .isEqualTo("1");

            // An unwrapped change of a key, whose large value Debezium has left out.
            String unwrapped = """
        {"schema":%s,"payload":{"id":9,"note":"__debezium_unavailable_value"}}""".formatted(ROW.formatted("row"));
            rig.produce(
                    1,
                    key(9),
                    unwrapped.getBytes(UTF_8),
                    new RecordHeader("__debezium.oldkey", key(7).getBytes(UTF_8)));
            rig.await("select count(*) from _landfall.rejects where reason like '%REPLICA IDENTITY%'", "1");
        }
    }

    @Test
    void connectsJsonFeedsAWriterThatWaitsForItsTableAndNeverAltersIt() throws Exception {
        try (Rig rig = rig()) {
            rig.source.execute(
                    "create table orders (id int primary key, total numeric(8, 2), extra text)",
                    "insert into orders values (1, 1.50, null), (2, 'NaN', null), (3, 3, 'no place'), (4, 4, null)");
            rig.reader("--cursor=id", "--message-format=connect-json");
            App writer = rig.sink("jdbc-writer", "--mode=upsert", "--target-table=public.{table}");
            writer.awaitLog("public.orders does not exist");

            rig.target.execute(
                    "create table orders (id int primary key, total numeric(8, 2), own text default 'mine')");

            rig.await("select orders::text from orders order by id", "(1,1.50,mine)", "(4,4.00,mine)");
            assertThat(rig.target.column("select column_name from _landfall.rejects"))
                    .containsExactly("extra");
            assertThat(rig.records(rig.topic))
                    .hasSize(3)
                    .allSatisfy(record ->
                            assertThat(new String(record.value(), UTF_8)).startsWith("{\"schema\":"));
            assertThat(rig.records(rig.topic + ".rejects"))
                    .singleElement()
                    .satisfies(record -> assertThat(ChangeBatchFormat.read(record.value())
                                    .rows()
                                    .rejects()
                                    .get(0)
                                    .key())
                            .isEqualTo("id=2"));
        }
    }

    @Test
    void aChangeTablesInsertsUpdatesAndDeletesApplyInOrderToMariadbAndArePurged() throws Exception {
        try (Rig rig = new Rig(
                broker,
                TestServer.postgres().newDatabase("shop"),
                TestServer.mariadb().newDatabase("dw"))) {
            rig.source.execute(
                    "create table changes (serial serial primary key, op text, id int, note text)",
                    "insert into changes (op, id, note) values ('I', 1, 'a'), ('I', 2, 'b'), ('U', 1, 'later'), ('D', 2, null)");
            rig.reader("--cursor=serial", "--operation-column=op", "--key=id", "--purge-changes=true");
            rig.sink("ods-model-sync");
            rig.await("select concat(id, note) from shop_changes", "1later");

            rig.source.execute(
                    "alter table changes add size int; insert into changes (op, id, note, size) values ('D', 1, null, null), ('I', 2, 'back', 5)");
            rig.await("select concat(id, note, size) from shop_changes", "2back5");
            Await.until("the changes are purged", () -> rig.source.count("changes") == 0);
        }
    }
}
