package dev.landfall.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.testkit.TestDatabase;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ParkingTest {
    private static final String USERS_TABLE = "create table items (id int primary key, note text)";

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void discardedMessagesBecomeRejectsAndLaterOnesLand(String product) {
        TestDatabase target = Sink.newTarget(product);
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes("1 a"));
            sink.sendWhole("2 whole", "3 whole");
            sink.send(Sink.changes("4 d"));
            JsonNode parked =
                    sink.command("parked", "list", "--json").exits(0).json().at("/parked/0");
            assertThat(parked.get("messages").asInt()).isEqualTo(4);
            assertThat(sink.command("parked", "list").out()).contains(".items", "test");
            sink.command("parked", "discard").exits(2);

            assertThat(sink.command("parked", "discard", "--table", "items", "--oldest", "1")
                            .exits(0)
                            .out())
                    .contains("3 messages", "2 rejects");
            sink.awaitNoneParked();
            assertThat(sink.landed()).containsExactly("1 a", "4 d");
            assertThat(sink.command("rejects", "list", "--table", "discarded", "--json")
                            .out())
                    .contains("id=2", "id=3", "whole");

            sink.sendWhole("5 whole");
            sink.command("status", "--check").exits(5);
            sink.command("parked", "discard", "--table", "*").exits(0);
            sink.command("status", "--check", "--table", "items").exits(0);
            assertThat(sink.command("parked", "list").out()).contains("No message");
        }
    }

    @Test
    void aRowWithNoKeyAmongKeyedOnesIsARejectAndBlocksNothing() {
        try (Sink sink = new Sink(Sink.newTarget("postgres"))) {
            sink.send(Sink.changes("1 a"), Sink.rows(BatchHeader.Effect.ROWS, false, "2 stray"), Sink.changes("3 c"));
            assertThat(sink.landed()).containsExactly("1 a", "3 c");
            assertThat(sink.command("rejects", "list", "--table", "unreadable", "--json")
                            .out())
                    .contains("stray", "has no key");
        }
    }

    @Test
    void anAppendToAUsersTableTakesNoUpdates() {
        TestDatabase target = Sink.newTarget("postgres");
        target.execute(USERS_TABLE, "insert into items values (1, 'mine')");
        try (Sink sink = new Sink(target, "mode", "append")) {
            sink.send(Sink.changes("1 theirs"));
            assertThat(sink.landed()).containsExactly("1 mine");
            assertThat(sink.sink.parked()).isOne();
            assertThat(sink.notices).anyMatch(notice -> notice.contains("which an append does not do"));
        }
    }

    @Test
    void aRowOfMoreThanHalfAPacketIsParkedOnMariadbAndLandsWhole() {
        TestDatabase target = Sink.newTarget("mariadb");
        target.execute("create table items (id int primary key, note longtext)");
        int length = Integer.parseInt(target.value("select @@max_allowed_packet")) / 2 + 1;
        String note = "0123456".repeat(length / 7 + 1);
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes("1 " + note));
            assertThat(sink.sink.parked()).isOne();
        }
        try (Sink sink = new Sink(target, "mode", "upsert")) {
            sink.awaitNoneParked();
        }
        assertThat(target.count("items where note = repeat('0123456', " + (length / 7 + 1) + ")"))
                .isOne();
        assertThat(target.count("_landfall_parked_parts")).isZero();
    }

    @Test
    void aDeletedTopicsParkedMessagesLandBeforeThoseOfItsSuccessor() {
        TestDatabase target = Sink.newTarget("postgres");
        target.execute(USERS_TABLE);
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes("1 old", "2 old"));
        }
        try (Sink sink = new Sink(target, "mode", "upsert")) {
            sink.sink.leave(Sink.PARTITION);
            sink.take("rows-0 second");
            sink.sink.inherit("rows-0 second", Sink.PARTITION::equals);
            sink.send(Sink.changes("2 new"));
            sink.awaitNoneParked();
            assertThat(sink.landed()).containsExactly("1 old", "2 new");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void anIdleTableIsAsFreshAsItsSourcesLastHeartbeatUnlessItIsHeld(String product) {
        TestDatabase target = Sink.newTarget(product);
        String age =
                "update _landfall" + (product.equals("postgres") ? "." : "_") + "tables set synced_at = '2020-01-01'";
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes("1 a"));
            target.execute(age);
            sink.send();
            sink.heartbeat("shop.other", Duration.ZERO);
            sink.command("status", "--check", "--max-age", "3h").exits(5);
            sink.heartbeat("shop.items", Duration.ofHours(2));
            sink.command("status", "--check", "--max-age", "3h").exits(0);
            sink.command("status", "--check", "--max-age", "1h").exits(5);
            sink.heartbeat("shop.items", Duration.ZERO);
            sink.heartbeat("shop.items", Duration.ofHours(2));
            sink.command("status", "--check", "--max-age", "1h").exits(0);
        }
        try (Sink sink = new Sink(target)) {
            sink.sendWhole("2 whole");
            target.execute(age);
            sink.heartbeat("shop.items", Duration.ZERO);
            assertThat(sink.command("status", "--check", "--max-age", "1h")
                            .exits(5)
                            .out())
                    .contains("held", "stale");
        }
    }
}
