package dev.landfall.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code status --check} says of a sink's table. */
class StreamCheckTest {
    private static String[] rows(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(id -> id + " a").toArray(String[]::new);
    }

    private static List<String> causes(Sink sink) {
        Outcome check = sink.command("status", "--check", "--json");
        List<String> causes = check.json().findValuesAsString("cause");
        check.exits(causes.isEmpty() ? 0 : 5);
        return causes;
    }

    private static String ledger(String product) {
        return product.equals("postgres") ? "_landfall." : "_landfall_";
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aSourceWhoseHeartbeatsHaveEndedIsNamedThoughItsSinkRuns(String product) {
        TestDatabase target = Sink.newTarget(product);
        String[] timePasses = {
            "update " + ledger(product) + "tables set synced_at = '2020-01-01'",
            "update " + ledger(product) + "marks set marked_at = '2020-01-01'"
        };
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes("1 a"));
            target.execute(timePasses);
            assertThat(causes(sink)).as("a source that has never sent one").isEmpty();

            sink.heartbeat("shop.items", Duration.ZERO);
            target.execute(timePasses);
            assertThat(causes(sink)).containsExactly("silent");

            sink.heartbeat("shop.items", Duration.ofHours(1));
            assertThat(causes(sink)).as("a source that polls seldom").isEmpty();

            target.execute("update " + ledger(product) + "heartbeats set seen_at = '2020-01-01'");
            assertThat(causes(sink)).as("a frozen sink").containsExactly("stalled");
        }
    }

    @Test
    void aTableWhoseFirstRowsHaveYetToLandIsNamed() {
        TestDatabase target = Sink.newTarget("postgres");
        try (Sink sink = new Sink(target)) {
            sink.send(ChangeBatch.mark(
                    Sink.rows(BatchHeader.Effect.SNAPSHOT, true).header(), ChangeBatch.Piece.FIRST));
            target.execute("update _landfall.parked set parked_at = '2020-01-01'");
            assertThat(causes(sink)).containsExactly("empty", "parked");
        }
        assertThat(new Pair(target, target).causes()).contains("public.items stopped");
    }

    @Test
    void discardedRowsAreMissingUntilTheirRejectsArePruned() {
        TestDatabase target = Sink.newTarget("postgres");
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes("1 a"));
            sink.sendWhole("2 refused");
            sink.command("parked", "discard", "--table", "items").exits(0);
            assertThat(causes(sink)).containsExactly("rejects");

            sink.command("prune", "--older-than", "0", "--rejects").exits(0);
            assertThat(causes(sink)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aLockedTableDoesNotHoldTheCheckUp(String product) throws SQLException {
        TestDatabase target = Sink.newTarget(product);
        try (Sink sink = new Sink(target);
                Connection other = target.connect();
                Statement statement = other.createStatement()) {
            sink.send(Sink.changes("1 a"));
            other.setAutoCommit(false);
            statement.execute(product.equals("postgres") ? "lock table items" : "lock table items write");

            assertThat(causes(sink)).isEmpty();
        }
    }

    @Test
    void changesThatStayParkedAreNamed() {
        TestDatabase target = Sink.newTarget("postgres");
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes("1 a"));
            sink.send(ChangeBatch.mark(
                    Sink.rows(BatchHeader.Effect.SNAPSHOT, true).header(), ChangeBatch.Piece.FIRST));
            target.execute("update _landfall.parked set parked_at = '2020-01-01'");
            assertThat(causes(sink)).as("a large table on its way").isEmpty();

            target.execute("update _landfall.parked set piece = 'WHOLE'");
            assertThat(causes(sink)).containsExactly("parked");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void anEmptiedTableStaysNamedAsChangesLandUntilTheSinkTakesItOverAnew(String product) {
        TestDatabase target = Sink.newTarget(product);
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes(rows(3)));
            target.execute("truncate table items");
            assertThat(causes(sink)).containsExactly("emptied");

            sink.send(Sink.changes(rows(2)));
            sink.send(Sink.changes("9 b"));
            assertThat(causes(sink)).containsExactly("emptied");
        }
        try (Sink sink = new Sink(target, "take-over", "true")) {
            sink.send(Sink.changes(rows(3)));
            assertThat(causes(sink)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aDroppedColumnStaysNamedAsChangesLandUntilTheSinkTakesTheTableOverAnew(String product) {
        TestDatabase target = Sink.newTarget(product);
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes(rows(3)));
            target.execute("alter table items drop column note");
            sink.send(Sink.changes("8 b"));
            sink.send(Sink.changes("9 b"));

            assertThat(causes(sink)).containsExactly("column-dropped");
            assertThat(sink.command("status", "--check").out()).contains("column note", "--take-over");
        }
        try (Sink sink = new Sink(target, "take-over", "true")) {
            sink.send(Sink.changes(rows(3)));
            assertThat(causes(sink)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aLargeTableThatIsSentWholeIsNotReplacedByNothingUnlessThatIsAllowed(String product) {
        TestDatabase target = Sink.newTarget(product);
        try (Sink sink = new Sink(target)) {
            sink.sendWhole(rows(1000));
            sink.sendWhole();
            assertThat(sink.command("status", "--check").exits(5).out()).contains("--allow-empty");
            assertThat(target.count("items")).isEqualTo(1000);

            sink.sendWhole(rows(1001));
            sink.awaitNoneParked();
            assertThat(causes(sink)).isEmpty();
            sink.sendWhole();
        }
        try (Sink sink = new Sink(target, "allow-empty", "true")) {
            sink.awaitNoneParked();
            assertThat(target.count("items")).isZero();
            assertThat(causes(sink)).isEmpty();
        }
    }
}
