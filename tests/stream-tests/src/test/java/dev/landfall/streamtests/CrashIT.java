package dev.landfall.streamtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.messages.ChangeBatchFormat;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.kafka.TestBroker;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class CrashIT {
    private static final int ROWS = 60_000;
    private static final String[] READING = {"--cursor=id", "--splits=6", "--channels=2"};

    private static final TestBroker broker = TestBroker.shared();

    @Test
    void aFirstReadThatIsKilledGoesOnWithoutSendingARowTwiceAndFencesAZombie() throws Exception {
        TestDatabase shop = TestServer.postgres().newDatabase("shop");
        shop.execute(
                "create table orders (id int primary key, note text)",
                "insert into orders select i, repeat('x', 100) from generate_series(1, " + ROWS + ") i",
                "analyze orders");
        try (TcpProxy proxy = new TcpProxy(TestServer.postgres());
                Rig rig = new Rig(
                        broker, shop.through(proxy), TestServer.postgres().newDatabase("dw"))) {
            proxy.pauseAfter(ROWS * 60L);
            App first = rig.reader(READING);
            proxy.awaitPaused();
            first.kill();
            proxy.resume();
            assertThat(rowsSent(rig)).isBetween(1, ROWS - 1);

            App second = rig.reader(READING);
            Await.until("all rows are sent", () -> rowsSent(rig) >= ROWS);
            assertThat(rowsSent(rig)).isEqualTo(ROWS);

            second.signal("STOP");
            shop.execute("insert into orders values (" + (ROWS + 1) + ", 'once')");
            rig.reader(READING);
            Await.until("the new row is sent", () -> rowsSent(rig) > ROWS);
            second.signal("CONT");
            assertThat(second.awaitExit()).isEqualTo(4);
            assertThat(rowsSent(rig)).isEqualTo(ROWS + 1);
        }
    }

    private static int rowsSent(Rig rig) {
        return rig.records(rig.topic).stream()
                .mapToInt(
                        record -> ChangeBatchFormat.read(record.value()).rows().size())
                .sum();
    }

    /** The rows have no key, so nothing but the offsets keeps one from landing twice. */
    @Test
    void rowsLandOnceThroughAKilledSinkAFrozenSinkAndAKilledBroker() throws Throwable {
        try (Rig rig = new Rig(
                broker,
                TestServer.postgres().newDatabase("shop"),
                TestServer.postgres().newDatabase("dw"))) {
            List<App> sinks =
                    List.of(rig.sink("ods-model-sync"), rig.sink("ods-model-sync"), rig.sink("ods-model-sync"));
            rig.source.execute("create table orders (id int primary key)");
            rig.reader("--cursor=id");
            rig.await("select count(distinct run_id) from _landfall.offsets where lane = '' and run_id > 0", "3");
            send(rig, 0);
            awaitEach(rig, 1);

            whileLoadsWaitToCommit(rig, 1, sinks.get(0)::kill);
            awaitEach(rig, 2);

            whileLoadsWaitToCommit(rig, 2, () -> sinks.get(1).signal("STOP"));
            awaitEach(rig, 3);
            sinks.get(1).signal("CONT");
            rig.await("select count(distinct run_id) from _landfall.offsets where lane = '' and run_id > 0", "2");

            send(rig, 3);
            broker.kill();
            rig.source.execute("insert into orders select generate_series(1, 100)");
            broker.restart();
            send(rig, 4);
            awaitEach(rig, 5);
            rig.awaitEqual("orders", "id");
        }
    }

    private static void whileLoadsWaitToCommit(Rig rig, int round, Executable blow) throws Throwable {
        try (Connection gate = rig.target.connect();
                Statement statement = gate.createStatement()) {
            gate.setAutoCommit(false);
            statement.execute(
                    "lock ods.shop_events0, ods.shop_events1, ods.shop_events2, ods.shop_events3 in share mode");
            send(rig, round);
            rig.await(
                    "select count(distinct application_name) from pg_stat_activity where datname = current_database() and wait_event = 'relation'",
                    Integer.toString(4 - round));
            blow.execute();
        }
    }

    /** Sends a round of rows to a table in each partition. */
    private static void send(Rig rig, int round) throws Exception {
        for (int partition = 0; partition < 4; partition++) {
            TableSchema schema = new TableSchema(
                    new TablePath("", "events" + partition),
                    List.of(Column.of("id", DataType.of(TypeKind.INT32))),
                    List.of(),
                    null);
            RowBatchBuilder rows = new RowBatchBuilder(schema);
            for (int id = 0; id < 100; id++) {
                rows.beginRow();
                rows.putInt(100 * round + id);
                rows.endRow();
            }
            BatchHeader header = new BatchHeader(
                    new SourceName("shop", schema.path()), "test", schema, BatchHeader.Effect.ROWS, null, null, false);
            rig.produce(
                    partition,
                    null,
                    ChangeBatchFormat.write(new ChangeBatch(header, ChangeBatch.Piece.WHOLE, rows.build())));
        }
    }

    private static void awaitEach(Rig rig, int rounds) {
        for (int table = 0; table < 4; table++) {
            rig.await("select count(distinct id) from ods.shop_events" + table, Integer.toString(100 * rounds));
            assertThat(rig.target.count("ods.shop_events" + table)).isEqualTo(100L * rounds);
        }
    }

    @Test
    void aTargetOutageThatOutlastsEveryTimeOutLosesNothing() throws Exception {
        try (TestServer warehouse = TestServer.newPostgres();
                Rig rig = new Rig(broker, TestServer.mariadb().newDatabase("shop"), warehouse.newDatabase("dw"))) {
            rig.source.execute("create table orders (id int primary key)", "insert into orders values (0)");
            rig.reader("--cursor=id");
            App sink = rig.sink("ods-model-sync", Rig.CONSUMER + "max.poll.interval.ms=6000");
            rig.awaitEqual("orders", "id");

            Await.until("the first row's offset is committed", () -> committed(rig) > 0);
            warehouse.stop();
            rig.source.execute("insert into orders select seq from seq_1_to_100");
            sink.awaitLog("Trying again, without limit");
            // Longer than the consumer's session and poll interval here, and than the binder's three attempts.
            Thread.sleep(7_000);
            List<ConsumerRecord<byte[], byte[]>> sent = rig.records(rig.topic);
            assertThat(ChangeBatchFormat.read(sent.get(sent.size() - 1).value())
                            .rows()
                            .size())
                    .as("rows that have not landed")
                    .isGreaterThan(1);
            assertThat(committed(rig))
                    .as("the group's offset")
                    .isLessThanOrEqualTo(sent.get(sent.size() - 1).offset());
            assertThat(sink.get("/actuator/health")).startsWith("503 ");
            warehouse.start();

            rig.awaitEqual("orders", "id");
            assertThat(rig.target.count("_landfall.rejects")).isZero();
            Await.until(
                    "the sink is healthy", () -> sink.get("/actuator/health").startsWith("200 "));
        }
    }

    private static long committed(Rig rig) {
        try (Admin admin = broker.admin()) {
            return admin
                    .listConsumerGroupOffsets(rig.topic)
                    .partitionsToOffsetAndMetadata()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .values()
                    .stream()
                    .mapToLong(OffsetAndMetadata::offset)
                    .sum();
        }
    }
}
