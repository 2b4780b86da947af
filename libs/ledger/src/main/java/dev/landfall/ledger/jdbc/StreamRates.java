package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.StreamRate;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores the latest heartbeat of the stream that writes to each table, in one row that is overwritten. */
record StreamRates(Session session, LedgerSql sql) {
    /** The heartbeat of a stream that has been silent for this long is ignored. */
    private static final long SILENCE_MILLIS = 20 * StreamRate.HEARTBEAT_INTERVAL.toMillis();

    private static final String RATE_IS = "job = ? and " + LedgerSql.TARGET_IS;

    /** A table that has no rate here is recorded as idle, unless another instance of the stream is writing to it. */
    void heartbeat(
            String stream,
            long runId,
            Map<TablePath, Double> rates,
            @Nullable Duration lag,
            @Nullable Long backlog,
            @Nullable Long retained) {
        String assignments = "run_id = " + runId + ", seen_at = "
                + sql.dialect().now() + ", lag_millis = " + (lag == null ? null : lag.toMillis()) + ", backlog = "
                + backlog + ", retained_bytes = " + retained;
        session.execute(
                sql.of("update @flows set rows_per_second = 0, " + assignments + " where stream = ? and (run_id = ? or "
                        + age() + " > ?)"),
                stream,
                runId,
                2 * StreamRate.HEARTBEAT_INTERVAL.toMillis());
        rates.forEach((table, rate) -> session.first(
                        sql.of("select job from @loads where run_id = ? and " + LedgerSql.TARGET_IS
                                + " order by id desc limit 1"),
                        row -> row.getString(1),
                        runId,
                        table.schema(),
                        table.name())
                .ifPresent(job -> {
                    if (!session.test(
                            sql.of("select exists (select 1 from @flows where " + RATE_IS + ")"),
                            job,
                            table.schema(),
                            table.name())) {
                        session.execute(
                                sql.of(
                                        "insert into @flows (stream, run_id, seen_at, rows_per_second, job, target_schema, target_table) values (?, 0, "
                                                + sql.dialect().now() + ", 0, ?, ?, ?)"),
                                stream,
                                job,
                                table.schema(),
                                table.name());
                    }
                    session.execute(
                            sql.of("update @flows set rows_per_second = ?, " + assignments + " where " + RATE_IS),
                            rate,
                            job,
                            table.schema(),
                            table.name());
                }));
    }

    /**
     * Returns the rates of running streams. Where several share a table, their rates add up and the worst lag counts.
     */
    Map<TablePath, StreamRate> live() {
        record Heartbeat(TablePath table, long runId, StreamRate rate) {}
        List<Heartbeat> heartbeats = session.query(
                sql.of("select f.*, " + age() + " as age from @flows f where " + age() + " < ?"),
                row -> {
                    Long lag = row.getObject("lag_millis", Long.class);
                    return new Heartbeat(
                            LedgerSql.target(row),
                            row.getLong("run_id"),
                            new StreamRate(
                                    row.getDouble("rows_per_second"),
                                    // A stream that has missed its heartbeat is stuck, and falls further behind.
                                    lag == null
                                            ? null
                                            : Duration.ofMillis(lag
                                                    + Math.max(
                                                            0,
                                                            row.getLong("age")
                                                                    - 2 * StreamRate.HEARTBEAT_INTERVAL.toMillis())),
                                    row.getObject("backlog", Long.class),
                                    row.getObject("retained_bytes", Long.class)));
                },
                SILENCE_MILLIS);
        TableLocks locks = new TableLocks(session, sql);
        Map<Long, Boolean> live = new HashMap<>();
        return heartbeats.stream()
                .filter(heartbeat -> live.computeIfAbsent(heartbeat.runId(), locks::isLive))
                .collect(Collectors.toMap(
                        Heartbeat::table,
                        Heartbeat::rate,
                        (one, other) -> new StreamRate(
                                one.rowsPerSecond() + other.rowsPerSecond(),
                                worse(one.lag(), other.lag()),
                                worse(one.backlog(), other.backlog()),
                                worse(one.retained(), other.retained()))));
    }

    private static <T extends Comparable<T>> @Nullable T worse(@Nullable T one, @Nullable T other) {
        return one == null || (other != null && other.compareTo(one) > 0) ? other : one;
    }

    private String age() {
        return sql.age("seen_at");
    }
}
