package dev.landfall.cdc.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cdc.CaptureConnector;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.Options;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.StoredData;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The checkpoints of a capture that has copied {@code orders} and {@code items}, and then followed one insert. */
public record StoredCapture(Map<String, String> checkpoints) implements Collector, ChangeSource.Listener {
    /** Captures from this server, and keeps the checkpoints. */
    public static void make(String fixture, TestServer server) throws Exception {
        TestDatabase shop = server.newDatabase("shop");
        shop.execute(
                "create table orders (id int primary key, note varchar(9))",
                "create table items (id int primary key, of_order int, constraint parent foreign key (of_order) references orders (id) on delete cascade)",
                "insert into orders values (1, 'copied')");
        ChangeSource changeSource =
                new CaptureConnector().open(Endpoint.parse(Endpoint.Role.SOURCE, shop.url()), Options.NONE);
        StoredCapture made = new StoredCapture(new ConcurrentHashMap<>());
        Thread capture = new Thread(new FutureTask<>(() -> {
            changeSource.run(made, made);
            return null;
        }));
        capture.start();
        Await.until("the tables are copied", made::isCopied);
        long copied = made.last().number();
        shop.execute("insert into orders values (2, 'followed')");
        Await.until("a change is committed", () -> made.last().number() > copied);
        capture.interrupt();
        capture.join();
        // MariaDB is known by its host and its folder.
        made.checkpoints.replaceAll(
                (name, json) -> json.replaceFirst("mariadb:[^\"]*:", "mariadb:db1:/var/lib/mysql/:"));
        StoredData.writeCheckpoints(fixture, made.checkpoints);
    }

    public static StoredCapture read(String fixture) throws IOException {
        return new StoredCapture(StoredData.readCheckpoints(fixture));
    }

    private Checkpoint last() {
        return Checkpoint.read(this).orElseThrow();
    }

    private boolean isCopied() {
        return Checkpoint.read(this).stream()
                        .flatMap(checkpoint -> checkpoint.states(Object.class).stream())
                        .filter(state -> state.need() == TableState.Need.NOTHING && !state.copying())
                        .count()
                == 2;
    }

    public String origin() {
        return last().origin();
    }

    public String position() {
        return last().position();
    }

    /** A table's shape. Fails unless both tables need no further copy. */
    public <S> S logSchema(Class<S> type, String table) {
        assertThat(isCopied()).isTrue();
        return last().states(type).stream()
                .filter(state -> state.path().name().equals(table))
                .findFirst()
                .orElseThrow()
                .logSchema();
    }

    @Override
    public Optional<String> checkpoint(String name) {
        return Optional.ofNullable(checkpoints.get(name));
    }

    @Override
    public void commit(String name, String checkpoint) {
        checkpoints.put(name, checkpoint);
    }

    @Override
    public void send(ChangeBatch batch) {}

    @Override
    public void abort() {}

    @Override
    public void notice(String text) {}

    @Override
    public void caughtUp(Instant asOf) {}

    @Override
    public void problem(@Nullable String why) {}
}
