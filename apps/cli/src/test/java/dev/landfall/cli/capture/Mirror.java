package dev.landfall.cli.capture;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source that keeps a log, its warehouse, and a capture between them in this JVM. Tables land in {@code ods.s_<table>}. */
public final class Mirror implements AutoCloseable {
    static final String[] POSTGRES_LOG = {
        "--wal_level=logical", "--max_replication_slots=100", "--max_slot_wal_keep_size=1GB"
    };
    static final String[] MARIADB_LOG = {
        "--log-bin=binlog", "--binlog-format=ROW", "--server-id=1", "--default-time-zone=+08:00"
    };

    static final long PATIENCE = 120;

    enum Kind {
        POSTGRES,
        MARIADB;

        TestServer logging() {
            return SERVERS.computeIfAbsent(
                    this,
                    kind -> kind == POSTGRES
                            ? TestServer.newPostgres(POSTGRES_LOG)
                            : TestServer.newMariadb(MARIADB_LOG));
        }

        TestServer plain() {
            return this == POSTGRES ? TestServer.postgres() : TestServer.mariadb();
        }
    }

    private static final Map<Kind, TestServer> SERVERS = new ConcurrentHashMap<>();

    /** A MariaDB that keeps its binary log, and that the tests share. */
    public static TestServer loggingMariadb() {
        return Kind.MARIADB.logging();
    }

    /** Likewise a PostgreSQL with logical decoding. */
    public static TestServer loggingPostgres() {
        return Kind.POSTGRES.logging();
    }

    public final TestDatabase source;
    public final TestDatabase target;
    private final String prefix;
    private @Nullable Relayed running;

    Mirror(Kind from, Kind to, String... setUp) {
        this(
                from.logging().newDatabase("source"),
                to.plain().newDatabase("warehouse"),
                to == Kind.POSTGRES ? "ods.s_" : "s_");
        source.execute(setUp);
    }

    public Mirror(TestDatabase source, TestDatabase target, String prefix) {
        this.source = source;
        this.target = target;
        this.prefix = prefix;
    }

    Mirror(Kind from, String... setUp) {
        this(from, Kind.POSTGRES, setUp);
    }

    /** Each option is written {@code name=value}. */
    public Mirror start(String... options) {
        return startAs(source.url(), options);
    }

    public Mirror startAs(String url, String... options) {
        running = Relayed.of(
                url,
                target.url(),
                Stream.concat(Stream.of("follow=true", "name=s"), Stream.of(options))
                        .toArray(String[]::new));
        return this;
    }

    public Relayed running() {
        return requireNonNull(running);
    }

    public void stop() {
        assertThat(running().stop().failures()).isEmpty();
    }

    /** The error with which the capture ends by itself. */
    public String failure() {
        return running().awaitEnd().failures().get(0).getMessage();
    }

    /** Waits until a query, in which {@code @t} stands for that table in the target, gives these rows. */
    public void await(String query, String... expected) {
        eventually(() -> assertThat(rows(query)).containsExactly(expected));
    }

    String table(String name) {
        return prefix + name;
    }

    public List<String> rows(String query) {
        return new Landed(target).rows(query.replace("@", prefix));
    }

    /** Waits until verify finds the tables equal. */
    public void awaitEqual(String... tables) {
        eventually(() -> Outcome.of(
                        "verify", source.url(), target.url(), "--name", "s", "--table", String.join(",", tables))
                .exits(0));
    }

    public void awaitNotice(String text) {
        eventually(() -> assertThat(running().notices()).contains(text));
    }

    Outcome onTarget(String... arguments) {
        return new Pair(source, target).onTarget(arguments);
    }

    public void eventually(Runnable check) {
        Instant end = Instant.now().plusSeconds(PATIENCE);
        while (true) {
            running().await("it runs", () -> true);
            try {
                check.run();
                return;
            } catch (AssertionError | IllegalStateException notYet) {
                if (Instant.now().isAfter(end)) {
                    throw new AssertionError(
                            notYet.getMessage() + "\nThe capture said:\n"
                                    + running().notices(),
                            notYet);
                }
                LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
            }
        }
    }

    @Override
    public void close() {
        if (running != null) {
            running.close();
        }
    }
}
