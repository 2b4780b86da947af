package dev.landfall.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Shown;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestMosquitto;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.manual.Page;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the pages' commands. Those that need a broker or a change log are among the tests that have such a server. */
@Timeout(120)
class WalkthroughTest {
    private static final String SHOP = """
            create table customers (id int primary key, total int, password_hash text, updated_at timestamp default '2026-01-01');
            create table products (id int primary key, updated_at timestamp default '2026-01-01');
            create table orders (id int primary key, customer_id int, total int, day date, updated_at timestamp default '2026-01-01');
            create table payments (id int primary key, card_number text, cvc text, updated_at timestamp default '2026-01-01');
            insert into customers (id, total, password_hash) values (1, 5, 'secret');
            insert into orders (id, customer_id, total, day) values (1, 1, 2, '2026-01-31'), (2, 1, 3, '2026-02-01')""";
    private static final TestDatabase MYSQL = shop(TestServer.mariadb());
    private static final TestDatabase CRM = shop(TestServer.postgres());

    private final TestDatabase warehouse = TestServer.postgres().newDatabase("warehouse");

    @TempDir
    Path folder;

    private static TestDatabase shop(TestServer server, String... more) {
        TestDatabase shop = server.newDatabase("shop");
        shop.execute(SHOP.split(";", -1));
        shop.execute(more);
        return shop;
    }

    private Shown shown(String page, String text) {
        return Shown.on(page.equals("README") ? "README.md" : "docs/" + page + ".md", text)
                .with("mysql://.*/shop|shop|\\$SOURCE", MYSQL.url("mysql"))
                .with("postgresql://.*/(crm|shop)|crm", CRM.url())
                .with("postgresql://.*/warehouse|warehouse|dw|\\$TARGET", warehouse.url());
    }

    /** For a command that would use the embedded warehouse. */
    private Shown here(String page, String text) {
        return shown(page, text).and("--target", warehouse.url());
    }

    private Path file(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private static String block(String page, String language) {
        return Page.of(Path.of("docs", page + ".md")).blocks(language).get(0);
    }

    private long landed(TestDatabase source, String table) {
        return warehouse.count("ods." + source.name() + "_" + table);
    }

    @Test
    void aDatabaseIsSyncedVerifiedWatchedAndPruned() {
        shown("README", "sync mysql://").run().exits(0);
        shown("sync", "sync mysql://").run().exits(0);
        shown("operations", "--timeout").without("--webhook-env").run().exits(0);
        shown("verify", "verify").run().exits(0);
        warehouse.execute("delete from ods." + MYSQL.name() + "_orders where id = 1");
        shown("verify", "--repair").run().exits(0);
        shown("incremental", "--cursor updated_at").run().exits(0);

        assertThat(landed(MYSQL, "orders")).isEqualTo(2);
        assertThat(shown("operations", "status").run().exits(0).out()).contains("all is well");
        shown("operations", "prune").run().exits(0);
        shown("models", "changes list").run().exits(0);
        shown("streams", "parked list").run().exits(0);
    }

    @Test
    void queriesShardsChangeTablesAndTransformsLand() {
        TestDatabase first = shop(TestServer.mariadb(), "rename table orders to orders_1");
        TestDatabase second =
                shop(TestServer.mariadb(), "update orders set id = id + 2", "rename table orders to orders_2");
        TestDatabase other = shop(
                TestServer.postgres(),
                "create table users (id int primary key, status text, email text, phone text)",
                "insert into users values (1, 'on', 'a@b.org', '5550001234'), (2, 'test', 'c@d.org', '5')",
                "create table order_changes (change_id int primary key, op text, order_id int)",
                "insert into order_changes values (1, 'I', 7), (2, 'I', 8), (3, 'D', 7)");

        here("sources", "--query").run().exits(0);
        Shown.on("docs/sources.md", "--shard")
                .with(".*db1/shop", first.url("mysql"))
                .with(".*db2/shop", second.url("mysql"))
                .and("--target", warehouse.url())
                .run()
                .exits(0);
        shown("transforms", "--transform")
                .with(Pattern.quote(MYSQL.url("mysql")), other.url())
                .with("hash\\(email, env:PEPPER\\)", "hash(email, env:PATH)")
                .run()
                .exits(0);
        shown("incremental", "--operation-column")
                .with(Pattern.quote(MYSQL.url("mysql")), other.url())
                .run()
                .exits(0);

        assertThat(landed(first, "orders")).isEqualTo(4);
        assertThat(warehouse.value("select total from dwd.totals")).isEqualTo("5");
        assertThat(warehouse.value("select domain || ' ' || phone from ods." + other.name() + "_users"))
                .isEqualTo("b.org 555***1234");
        assertThat(warehouse.column("select order_id from ods.orders")).containsExactly("8");
    }

    @Test
    void aConnectionIsNamedAndMariadbAndSqliteServeToo() {
        TestDatabase mariadb = TestServer.mariadb().newDatabase("warehouse");
        FileDatabase sqlite = FileDatabase.sqlite(folder.resolve("shop.db"), "create table t (id integer primary key)");
        String name = CRM.name();

        Shown.on("docs/connections.md", "connection add crm")
                .with("crm", name)
                .with("postgresql:.*", CRM.url())
                .run()
                .exits(0);
        try {
            Shown.on("docs/connections.md", "connection test crm")
                    .with("crm", name)
                    .run()
                    .exits(0);
            Shown.on("docs/connections.md", "sync crm")
                    .with("crm", name)
                    .with("warehouse", warehouse.url())
                    .run()
                    .exits(0);
        } finally {
            Outcome.of("connection", "remove", name).exits(0);
        }
        shown("mysql-target", "sync").with("mariadb:.*", mariadb.url()).run().exits(0);
        here("sources", "jdbc:sqlite")
                .with("jdbc:.*", sqlite.url())
                .with(".*\\.jar", sqlite.jar())
                .run()
                .exits(0);

        assertThat(landed(CRM, "orders")).isEqualTo(2);
        assertThat(mariadb.count(name + "_orders")).isEqualTo(2);
        assertThat(warehouse.count("ods.shop_t")).isZero();
    }

    @Test
    void aRejectIsListedExportedMendedAndReplayed() throws IOException {
        TestDatabase shop = shop(
                TestServer.mariadb(),
                "alter table orders add shipped date",
                "set sql_mode = ''",
                "update orders set shipped = '2020-00-03' where id = 1");
        Path bad = folder.resolve("bad.jsonl");

        shown("rejects", "--max-rejects").with("mysql:.*", shop.url()).run().exits(0);
        assertThat(shown("rejects", "rejects list").run().exits(0).out()).contains("2020-00-03");
        shown("rejects", "rejects export").with("bad.jsonl", bad).run().exits(0);
        Files.writeString(bad, Files.readString(bad).replace("\"shipped\":\"2020-00-03\"", "\"shipped\":null"));
        shown("rejects", "rejects replay").with("-", bad).run().exits(0);

        assertThat(landed(shop, "orders")).isEqualTo(2);
    }

    @Test
    void theJobFileIsBackfilledAndTablesAreExported() throws IOException {
        Path job = file(
                "shop.yaml",
                block("jobs", "yaml")
                        .replaceFirst("mysql:.*\n.*SHOP_PASSWORD", MYSQL.url())
                        .replace("warehouse", warehouse.url()));

        shown("jobs", "--backfill")
                .with("shop.yaml", job)
                .with("2026-01-01\\.\\..*", "2026-01-30..2026-01-31")
                .run()
                .exits(0);
        shown("export", "orders.csv")
                .with("out/.*", folder.resolve("orders.csv"))
                .run()
                .exits(0);
        shown("export", "top.csv")
                .with("top.csv", folder.resolve("top.csv"))
                .run()
                .exits(0);
        shown("datax", "check")
                .with("jobs/", Page.root().resolve("examples/datax"))
                .run()
                .exits(0);

        assertThat(landed(MYSQL, "orders")).isEqualTo(1);
        assertThat(Files.readAllLines(folder.resolve("orders.csv"))).hasSize(2);
        assertThat(folder.resolve("top.csv")).content().contains("secret");
    }

    @Test
    void filesLandAndTheirInferredModelIsTaken() throws IOException {
        Path day = file("drop/orders_20260101.csv", "id,total\n1,2.50\n");
        Path pattern = day.resolveSibling("orders_*.csv");

        here("README", "drop/orders_*.csv").with("drop/.*", pattern).run().exits(0);
        assertThat(warehouse.count("ods.orders")).isEqualTo(1);
        warehouse.execute("drop schema ods, _landfall cascade");
        here("files", "sync orders.csv")
                .with("orders.csv", file("orders.csv", "id\n1\n2\n"))
                .run()
                .exits(0);
        assertThat(warehouse.count("ods.orders")).isEqualTo(2);
        warehouse.execute("drop schema ods, _landfall cascade");
        Path model = file(
                "orders.yaml",
                shown("declared-models", "model infer")
                        .with(".*\\.csv", day)
                        .run()
                        .exits(0)
                        .out());
        shown("declared-models", "--model")
                .with(".*\\.csv", pattern)
                .with("orders.yaml", model)
                .run()
                .exits(0);
        assertThat(warehouse.value("select total from ods.orders")).isEqualTo("2.50");
    }

    @Test
    void modelsAreAppliedAndALogIsFollowed() throws IOException {
        Path model = file("models/orders.yaml", "table: dwd.orders\ncolumns: {id: bigint}");
        Path log = file("access.log", "10.0.0.7 - - [31/Jan/2026:08:15:00 +0000] \"GET / HTTP/1.1\" 200 512\n");

        assertThat(shown("declared-models", "model diff")
                        .with("models/", model.getParent())
                        .run()
                        .exits(0)
                        .out())
                .contains("CREATE TABLE");
        shown("declared-models", "model apply")
                .with("models/dwd.*", model)
                .with("models/dim.*", file("dim.yaml", "table: dim.region\ncolumns: {id: bigint}"))
                .run()
                .exits(0);
        shown("files", "access.log").with("/var/.*", log).runUntilRowsLand(warehouse, "ods.access", () -> {});

        assertThat(warehouse.count("dwd.orders, dim.region")).isZero();
        assertThat(warehouse.value("select status from ods.access")).isEqualTo("200");
    }

    @Test
    void anApiIsPagedAndReadByItsCursor() throws IOException {
        HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        api.createContext("/", call -> {
            try (call) {
                boolean later = String.valueOf(call.getRequestURI().getQuery()).matches(".*page=[2-9].*");
                call.getResponseHeaders().add("Content-Type", "application/json");
                call.sendResponseHeaders(200, 0);
                call.getResponseBody()
                        .write((later ? "[]" : "[{\"id\":1,\"updated_at\":\"2026-01-31T08:15:00Z\"}]").getBytes(UTF_8));
            }
        });
        api.start();
        String url = "http://127.0.0.1:" + api.getAddress().getPort() + "/v1/";
        try {
            assertThat(List.of(
                            here("README", "--paging").with("https:.*", url + "customers"),
                            shown("apis", "orders warehouse").with("https:.*", url + "orders"),
                            here("apis", "--cursor-param").with("https:.*", url + "changes")))
                    .allSatisfy(
                            sync -> assertThat(sync.and("--json").run().exits(0).counts())
                                    .containsExactly(1L, 1L, 0L));
        } finally {
            api.stop(0);
        }
    }

    @ParameterizedTest
    @CsvSource({"README, ods.syslog_messages", "syslog, ods.logs"})
    void syslogIsHeard(String page, String table) {
        int port = TestServer.freePort();
        Shown sync = page.equals("README") ? here(page, "syslog+tcp") : shown(page, "syslog+tcp");

        sync.with("syslog.*", "syslog+tcp://127.0.0.1:" + port).runUntilRowsLand(warehouse, table, () -> {
            try (Socket sender = new Socket(InetAddress.getLoopbackAddress(), port)) {
                if (warehouse.count("pg_tables where schemaname = 'ods'") > 0) {
                    sender.getOutputStream().write("<14>disk is full\n".getBytes(UTF_8));
                }
            } catch (IOException notYet) {
                // It is tried again.
            }
        });

        assertThat(warehouse.column("select message from " + table)).contains("disk is full");
    }

    @Test
    void mqttIsSubscribedTo() throws IOException {
        try (TestMosquitto broker = new TestMosquitto(folder)) {
            broker.publish("plant/7/press", 1, "21.5", "-r");

            here("README", "mqtt://")
                    .with("mqtt:.*", broker.url())
                    .runUntilRowsLand(warehouse, "ods.mqtt_plant", () -> {});
            shown("mqtt", "+line").with("mqtt:.*", broker.url()).runUntilRowsLand(warehouse, "ods.readings", () -> {});
        }

        assertThat(warehouse.rows("select line, machine, value from ods.readings"))
                .containsExactly(List.of("7", "press", "21.5"));
    }
}
