package dev.landfall.streamtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.kafka.TestBroker;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One running {@code jdbc-reader | ods-model-sync}, on which each test has tables of its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FlowIT {

    private static Rig rig;
    private static App reader;
    private static App sink;

    @BeforeAll
    static void start() throws IOException {
        rig = new Rig(
                TestBroker.shared(),
                TestServer.postgres().newDatabase("shop"),
                TestServer.postgres().newDatabase("dw"));
        create("orders", "insert into orders select i, 'order ' || i from generate_series(1, 1000) i");
        create("cards", "insert into cards values (1, 'pin 4711'), (2, 'void')");
        rig.source.execute(
                "create table people (id int primary key, ssn text, name text); insert into people values (1, 'hush', 'Ada')");
        reader = rig.reader(
                "--transform=cards: filter(note != 'void')",
                "--transform-2=mask(cards.note, 3, 0)",
                "--max-rate=50MB",
                "--cursor=at",
                "--mode=append",
                "--exclude-column=people.ssn");
        sink = rig.sink("ods-model-sync", "--on-schema-change=approve");
        rig.awaitEqual("orders", "id, note");
        rig.awaitEqual("people", "id");
        rig.target.execute("update _landfall.tables set synced_at = '2020-01-01' where target_table = 'shop_people'");
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    private static void create(String table, String rows) {
        rig.source.execute("create table " + table
                + " (id int primary key, note text, at timestamptz default clock_timestamp()); " + rows);
    }

    @Test
    void updatesFollowAndAnEmptyTableIsCreated() throws Exception {
        create("nothing", "");
        rig.source.execute("update orders set note = 'mended', at = clock_timestamp() where id = 7");

        rig.awaitEqual("orders", "id, note, at");
        rig.await("select count(*) from ods.shop_nothing", "0");
        assertThat(rig.landfall("verify", "--name", "shop", "--table", "orders"))
                .startsWith("0 ");
    }

    @Test
    void aRowLargerThanAMessageArrivesBetweenItsNeighbours() {
        create(
                "large",
                "insert into large values (1, 'a'), (2, (select string_agg(md5(i::text), '') from generate_series(1, 100000) i)), (3, 'c')");

        rig.awaitEqual("large", "id, note");
    }

    @Test
    void anExcludedColumnNeverReachesKafka() {
        rig.awaitEqual("people", "id, name");
        assertThat(rig.records(rig.topic).stream()
                        .filter(record -> record.value() != null)
                        .map(record -> new String(record.value(), UTF_8)))
                .anyMatch(value -> value.contains("Ada"))
                .noneMatch(value -> value.contains("hush"));
    }

    @Test
    void aMaskedValueNeverReachesKafka() {
        rig.await("select note from ods.shop_cards", "pin*****");
        assertThat(rig.records(rig.topic).stream()
                        .filter(record -> record.value() != null)
                        .map(record -> new String(record.value(), UTF_8)))
                .anyMatch(value -> value.contains("pin*****"))
                .noneMatch(value -> value.contains("pin 4711"));
    }

    @Test
    void aTableWithNoCursorIsReplacedWhenItChanges() {
        rig.source.execute("create table tags (tag text); insert into tags values ('a'), ('a'), ('b')");
        rig.awaitEqual("tags", "tag");

        rig.source.execute("delete from tags where tag = 'b'; insert into tags values ('c')");

        rig.awaitEqual("tags", "tag");
    }

    @Test
    void aKeylessTableIsAppendedToWithItsEqualRowsAndNoOthersTwice() {
        rig.source.execute(
                "create table visits (page text, at timestamptz default now()); insert into visits values ('a'), ('a')");
        rig.awaitEqual("visits", "page");

        rig.source.execute("insert into visits select * from visits limit 1; insert into visits values ('b')");

        rig.awaitEqual("visits", "page");
    }

    @Test
    void aHeldTableIsParkedWhileOthersFlowAndItsEarlierRowsGetTheNewColumn() throws Exception {
        create("items", "insert into items values (1, 'old', '2020-01-01'), (2, 'new', now())");
        rig.awaitEqual("items", "id, note");

        rig.source.execute("alter table items add size int default 5");
        sink.awaitLog("ods.shop_items is held");
        rig.source.execute(
                "update items set size = 6, at = clock_timestamp() where id = 2; insert into orders values (2000, 'meanwhile')");
        rig.awaitEqual("orders", "id, note");
        rig.await("select count(*) > 1 from _landfall.parked where target_table = 'shop_items'", "t");
        assertThat(rig.landfall("status"))
                .containsPattern("ods.shop_items +shop.items +stream +held")
                .containsPattern("ods.shop_orders +shop.orders +stream +published")
                .contains("parked");

        assertThat(rig.landfall("changes", "approve", "--table", "items")).startsWith("0 ");

        rig.awaitEqual("items", "id, note, size");
        rig.await("select count(*) from _landfall.parked where target_table = 'shop_items'", "0");
    }

    @Test
    void aRowThatTheTableRefusesIsARejectAndTheRestGoOn() throws Exception {
        create("checked", "insert into checked values (1, 'fine')");
        rig.awaitEqual("checked", "id");
        rig.target.execute("alter table ods.shop_checked add check (note <> 'bad')");

        rig.source.execute("insert into checked values (2, 'bad'), (3, 'fine')");

        rig.await("select id from ods.shop_checked order by id", "1", "3");
        assertThat(rig.landfall("rejects", "list", "--table", "checked")).contains("id=2");
        Await.until(
                "the reject is counted",
                () -> sink.get("/actuator/prometheus")
                        .contains("landfall_rows_rejected_total{table=\"ods.shop_checked\"} 1.0"));
    }

    @Test
    void anUnreadableMessageIsARejectWithItsBytes() throws Exception {
        rig.produce("some key", "not a message", null, null);

        sink.awaitLog("could not be read");

        assertThat(rig.landfall("rejects", "list", "--table", "unreadable", "--json"))
                .contains("not a message", "some key", rig.topic, "offset=");
    }

    @Test
    void aSyncAndAStreamDoNotWriteEachOthersTables() throws Exception {
        assertThat(rig.landfall("sync", "--name", "shop", "--table", "orders"))
                .startsWith("2 ")
                .contains("belongs to another job");

        rig.target.execute("create table ods.shop_theirs (id int)");
        create("theirs", "insert into theirs values (1)");

        sink.awaitLog("ods.shop_theirs exists, and Landfall did not create it");
        assertThat(rig.target.count("ods.shop_theirs")).isZero();
    }

    @Test
    void onlyHealthAndMetricsAreServed() {
        assertThat(sink.get("/actuator/health")).startsWith("200 ");
        assertThat(reader.get("/actuator/health")).startsWith("200 ");
        assertThat(sink.get("/actuator/prometheus"))
                .contains("landfall_rows_written_total{table=\"ods.shop_orders\"}", "landfall_lag_messages");
        assertThat(reader.get("/actuator/prometheus"))
                .contains("landfall_rows_read_total{table=\"shop.orders\"}", "landfall_lag_seconds");
        Stream.of("", "/env", "/bindings", "/heapdump")
                .forEach(path -> assertThat(sink.get("/actuator" + path)).startsWith("404 "));
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void idlePollsSendNoRows() {
        create("first", "insert into first values (1)");
        rig.awaitEqual("first", "id");
        int before = rig.records(rig.topic).size();

        for (int id = 2; id <= 4; id++) {
            rig.source.execute("insert into first values (" + id + ")");
            rig.awaitEqual("first", "id");
        }

        assertThat(rig.records(rig.topic)).hasSize(before + 3);
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void aHeartbeatKeepsAnIdleTableFresh() {
        // Its row has not changed since the start.
        rig.await("select synced_at > '2021-01-01' from _landfall.tables where target_table = 'shop_people'", "t");
    }

    @Test
    @Order(Order.DEFAULT + 3)
    void sigtermEndsBothCleanly() throws Exception {
        reader.signal("TERM");
        sink.signal("TERM");
        assertThat(reader.awaitExit()).isZero();
        assertThat(sink.awaitExit()).isZero();
        assertThat(rig.target.value(
                        "select succeeded from _landfall.runs where source like 'stream %' order by id desc limit 1"))
                .isEqualTo("t");
    }
}
