package dev.landfall.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Pair;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.follow.Poller;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestServer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PollerTest {

    @Test
    void aMisspeltExclusionStopsASourceBeforeItsFirstRow() {
        Pair pair = Pair.fromPostgres(
                "create table people (id int primary key, ssn text)", "insert into people values (1, '123')");
        ChangeSource changeSource = new Poller(Options.of(
                OptionCatalog.ALL, Map.of("source", List.of(pair.source().url()), "exclude-column", List.of("snn"))));

        assertThatThrownBy(() -> changeSource.run(untouched(Collector.class), untouched(ChangeSource.Listener.class)))
                .hasMessageContaining(
                        "--exclude-column snn matches no column of the selected tables. Did you mean ssn?");
    }

    @Test
    void aStreamsCursorsAreKeptFromAnotherMariadbInTheSamePlace(@TempDir Path folder) throws Exception {
        Path home = folder.resolve("data");
        Map<String, String> checkpoints = new HashMap<>();
        try (TestServer first = TestServer.newMariadbIn(home)) {
            createOrders(first);
            assertThat(pollOnce(first, checkpoints, Map.of())).isEqualTo(3);

            first.stop();
            first.start();
            assertThat(pollOnce(first, checkpoints, Map.of())).isZero();
        }
        Files.move(home, folder.resolve("moved"));
        Await.nextSecond();

        try (TestServer second = TestServer.newMariadbIn(home)) {
            createOrders(second);

            assertThatThrownBy(() -> pollOnce(second, checkpoints, Map.of()))
                    .hasMessageContainingAll("may be another server", "--start-from");
            assertThat(pollOnce(second, checkpoints, Map.of("start-from", List.of("2"))))
                    .isEqualTo(2);
        }
    }

    @Test
    void aTableWithNoCursorIsSentAgainOnlyWhenItHasChanged() throws InterruptedException {
        Pair pair =
                Pair.fromPostgres("create table colours (name text)", "insert into colours values ('red'), ('blue')");
        Map<String, List<String>> given = Map.of("source", List.of(pair.source().url()));
        Map<String, String> checkpoints = new HashMap<>();

        assertThat(pollOnce(given, checkpoints)).isEqualTo(2);
        // The value is a part of the stored format, so an upgrade must not change it.
        assertThat(checkpoints.values()).singleElement().asString().contains("\"digest\":4770494668289505745");
        pair.source().execute("update colours set name = name where name = 'red'");
        assertThat(pollOnce(given, checkpoints)).isZero();
        pair.source().execute("insert into colours values ('red')");
        assertThat(pollOnce(given, checkpoints)).isEqualTo(3);
    }

    @Test
    void aFileThatCannotBeReadStopsNoOtherTableAndIsSentOnceItIsMended(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("items.csv"), "id\n1\n2\n");
        Files.writeString(folder.resolve("broken.json"), "[{]");
        Map<String, List<String>> given = Map.of("source", List.of(folder.toString()), "settle", List.of("0"));
        Map<String, String> checkpoints = new HashMap<>();

        assertThat(pollOnce(given, checkpoints)).isEqualTo(2);
        Files.writeString(folder.resolve("broken.json"), "[{\"id\":1}]");
        assertThat(pollOnce(given, checkpoints)).isEqualTo(1);
        assertThat(pollOnce(given, checkpoints)).isZero();
    }

    private static void createOrders(TestServer server) {
        server.database("mysql").execute("create database shop");
        server.database("shop").execute("create table orders (id int primary key) select seq as id from seq_1_to_3");
    }

    private static int pollOnce(TestServer server, Map<String, String> checkpoints, Map<String, List<String>> more)
            throws InterruptedException {
        Map<String, List<String>> given = new HashMap<>(more);
        given.putAll(Map.of("source", List.of(server.database("shop").url()), "cursor", List.of("id")));
        return pollOnce(given, checkpoints);
    }

    /** Returns how many rows the first poll sends. */
    private static int pollOnce(Map<String, List<String>> given, Map<String, String> checkpoints)
            throws InterruptedException {
        AtomicInteger rows = new AtomicInteger();
        InvocationHandler ends = (proxy, method, arguments) -> switch (method.getName()) {
            case "checkpoint" -> Optional.ofNullable(checkpoints.get((String) arguments[0]));
            case "commit" -> checkpoints.put((String) arguments[0], (String) arguments[1]);
            case "send" -> rows.addAndGet(((ChangeBatch) arguments[0]).rows().size());
            case "polled" -> throw new CancellationException();
            default -> method.isDefault() ? InvocationHandler.invokeDefault(proxy, method, arguments) : null;
        };
        Object both = Proxy.newProxyInstance(
                Collector.class.getClassLoader(), new Class<?>[] {Collector.class, ChangeSource.Listener.class}, ends);
        try {
            new Poller(Options.of(OptionCatalog.ALL, given)).run((Collector) both, (ChangeSource.Listener) both);
        } catch (CancellationException polled) {
            return rows.get();
        }
        throw new AssertionError("The polling ended by itself");
    }

    private static <T> T untouched(Class<T> type) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    throw new AssertionError(method.getName() + " was called");
                }));
    }
}
