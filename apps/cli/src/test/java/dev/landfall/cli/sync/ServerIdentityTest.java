package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Programs;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MariaDB has no lasting id, so its data must tell whether it is the server that has loaded a table. */
class ServerIdentityTest {
    private final TestDatabase target = TestServer.postgres().newDatabase("warehouse");

    private Pair on(TestServer server) {
        return new Pair(server.database("shop"), target);
    }

    private Pair newShop(TestServer server, String customer, int orders) {
        server.database("mysql").execute("create database shop");
        server.database("shop")
                .execute(
                        "create table orders (id int primary key, customer text)",
                        "insert into orders select seq, concat('%s', seq) from seq_1_to_%s".formatted(customer, orders),
                        "create table notes (line text)",
                        "insert into notes values ('%s')".formatted(customer),
                        "create table unused (id int primary key)");
        return on(server);
    }

    private static Outcome syncOrders(Pair pair) {
        return pair.sync("--table", "orders", "--cursor", "id");
    }

    @Test
    void anotherServerInTheSamePlaceIsRefusedAndMovedDataGoesOn(@TempDir Path folder) throws IOException {
        Path home = folder.resolve("data");
        try (TestServer first = TestServer.newMariadbIn(home)) {
            Pair pair = newShop(first, "first", 10);
            syncOrders(pair).exits(0);
            pair.sync("--exclude-table", "orders").exits(0);

            // Neither a restart nor new definitions of all tables make it another server.
            Await.nextSecond();
            first.stop();
            first.start();
            pair.source().execute("alter table orders force", "alter table notes force", "alter table unused force");
            syncOrders(pair).exits(0);
        }
        Path moved = Files.move(home, folder.resolve("moved"));
        Await.nextSecond();

        try (TestServer second = TestServer.newMariadbIn(home)) {
            Outcome refused = syncOrders(newShop(second, "second", 15)).exits(2);

            assertThat(refused.out()).contains("belongs to another job", "with other rows", "--take-over");
            assertThat(target.count("ods.s_orders where customer like 'first%'"))
                    .isEqualTo(10);
            assertThat(target.count("ods.s_orders")).isEqualTo(10);
        }

        goesOnFrom(moved, 11);
        Path copied = folder.resolve("copied");
        Programs.run("cp", new byte[0], List.of("-a", moved.toString(), copied.toString()));
        goesOnFrom(copied, 12);

        try (TestServer second = TestServer.newMariadbIn(home)) {
            Pair pair = on(second);
            syncOrders(pair).exits(2);

            assertThat(pair.sync("--table", "orders", "--cursor", "id", "--take-over")
                            .exits(0)
                            .counts())
                    .as("it inherits no cursor")
                    .containsExactly(15L, 15L, 0L);
            pair.assertEqual("orders", "id, customer");
            syncOrders(pair).exits(0);
        }
    }

    /** Both servers were filled from one dump, and have taken different orders since. */
    @Test
    void aCloneThatHasGoneItsOwnWayInheritsNoCursor() {
        try (TestServer first = TestServer.newMariadb();
                TestServer second = TestServer.newMariadb()) {
            List<Pair> pairs = List.of(newShop(first, "dumped", 1500), newShop(second, "dumped", 1500));
            for (String table : List.of("ahead", "behind", "dated", "logged", "edited")) {
                for (Pair pair : pairs) {
                    pair.source()
                            .execute(
                                    "create table %s (id int primary key, Customer text, At datetime)".formatted(table),
                                    "insert into %s select *, timestamp'2026-01-01 00:00:00' + interval id second from orders"
                                            .formatted(table));
                }
                first.database("shop").execute("insert into %s values (1501, 'first', '2026-01-03')".formatted(table));
            }
            second.database("shop")
                    .execute(
                            "insert into ahead values (1501, 'second', '2026-01-04'), (1502, 'second', '2026-01-04')",
                            "insert into dated values (1501, 'second', '2026-01-02')",
                            "insert into logged values (1501, 'second', '2026-01-02')",
                            "insert into edited values (1501, 'changed since', '2026-01-04')");
            // Tables that were created in the same second would pass for the same files.
            Await.nextSecond();
            second.database("shop")
                    .column("show tables")
                    .forEach(table -> second.database("shop").execute("alter table " + table + " force"));

            for (String job : List.of(
                    "ahead --cursor id",
                    "behind --cursor id",
                    "dated --cursor at",
                    "logged --cursor at --mode append")) {
                String[] options = ("--table " + job).split(" ");
                pairs.get(0).sync(options).exits(0);

                assertThat(pairs.get(1).sync(options).exits(2).out()).contains("belongs to another job");

                pairs.get(0).assertEqual(options[1], "id, customer");
            }

            // A row that has changed after the last run is no sign of another server, since the cursor will find it.
            pairs.forEach(
                    pair -> pair.sync("--table", "edited", "--cursor", "at").exits(0));
            pairs.get(1).assertEqual("edited", "id, customer");
        }
    }

    @Test
    void movedFilesGoOnThoughTheNewestRowsHaveChanged(@TempDir Path folder) throws IOException {
        Path home = folder.resolve("data");
        try (TestServer server = TestServer.newMariadbIn(home)) {
            Pair pair = newShop(server, "first", 10);
            pair.source().execute("alter table orders add netAmount int default 5, add state text default 'new'");
            syncOrders(pair).exits(0);
            pair.source()
                    .execute(
                            "delete from orders where id = 10",
                            "update orders set state = 'paid' where id = 9",
                            "insert into orders (id) values (11)");
        }

        try (TestServer server = TestServer.newMariadbIn(Files.move(home, folder.resolve("moved")))) {
            assertThat(syncOrders(on(server)).exits(0).counts()).containsExactly(1L, 1L, 0L);
        }
    }

    private void goesOnFrom(Path data, int nextOrder) {
        try (TestServer server = TestServer.newMariadbIn(data)) {
            Pair pair = on(server);
            pair.source().execute("insert into orders values (%s, 'later')".formatted(nextOrder));

            assertThat(syncOrders(pair).exits(0).counts()).containsExactly(1L, 1L, 0L);
            pair.sync("--exclude-table", "orders").exits(0);

            pair.assertEqual("orders", "id, customer");
            Outcome.of(pair.arguments("verify")).exits(0);
        }
    }
}
