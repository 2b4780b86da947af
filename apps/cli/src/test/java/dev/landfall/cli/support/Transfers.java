package dev.landfall.cli.support;

import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Moves money between the accounts of a MySQL or MariaDB table, and gives accounts new keys far from their old ones. Every
 * committed state has the same number of accounts, the same owners and the same total.
 */
public final class Transfers implements AutoCloseable {
    /** What must be the same in every state. */
    public static final String TOTALS = "select concat(count(*), ' ', count(distinct owner), ' ', sum(balance)) from ";

    private final AtomicLong commits = new AtomicLong();
    private final CompletableFuture<Void> running;
    private volatile boolean stopped;

    /** @param pauseMillis between transactions, at most; with a long one, the source is quiet now and then */
    public Transfers(TestDatabase source, long seed, int pauseMillis) {
        int[] keys = source.column("select id from accounts").stream()
                .mapToInt(Integer::parseInt)
                .toArray();
        running = CompletableFuture.runAsync(
                () -> run(source, keys, new Random(seed), pauseMillis), task -> new Thread(task).start());
    }

    /** The accounts start with the even keys, so each has an odd one at the other end to move to and fro between. */
    public static void createAccounts(TestDatabase source, int accounts, String tableOptions) {
        source.execute(
                "create table accounts (id int primary key, owner int not null, balance bigint not null) "
                        + tableOptions,
                "insert into accounts values "
                        + String.join(
                                ",",
                                IntStream.range(0, accounts)
                                        .mapToObj(i -> "(" + 2 * i + "," + i + ",100)")
                                        .toList()));
    }

    private void run(TestDatabase source, int[] keys, Random random, int pauseMillis) {
        try (Connection connection = source.connect();
                Statement statement = connection.createStatement()) {
            while (!stopped) {
                int from = random.nextInt(keys.length);
                int to = (from + 1 + random.nextInt(keys.length - 1)) % keys.length;
                int moved = 2 * keys.length - 1 - keys[to];
                // One statement, so that it is atomic in MyISAM too.
                statement.execute(
                        "update accounts set balance = balance + if(id = %1$s, -1, 1) * %4$s, id = if(id = %2$s, %3$s, id) where id in (%1$s, %2$s)"
                                .formatted(keys[from], keys[to], moved, 1 + random.nextInt(50)));
                keys[to] = moved;
                commits.incrementAndGet();
                LockSupport.parkNanos(random.nextInt(pauseMillis + 1) * 1_000_000L);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public long commits() {
        return commits.get();
    }

    @Override
    public void close() {
        stopped = true;
        running.join();
    }
}
