package dev.landfall.dataflow.schedule;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Keeps schedules in Data Flow's database. Its migrations go first, since they take any table for their own. */
@Component
@DependsOnDatabaseInitialization
class ScheduleStore {
    /** A schedule and how it stands. */
    record Entry(Schedule schedule, Instant nextDue, long skipped, String lastOutcome) {}

    private final JdbcTemplate database;

    ScheduleStore(JdbcTemplate database) {
        this.database = database;
        database.execute("""
                create table if not exists landfall_schedule (
                  name text primary key,
                  schedule text not null,
                  next_due timestamptz not null,
                  skipped bigint not null default 0,
                  last_outcome text not null default 'not yet due')""");
    }

    /** Returns false if the name is taken. */
    boolean add(Schedule schedule, Instant firstDue) {
        return database.update(
                        "insert into landfall_schedule (name, schedule, next_due) values (?, ?, ?)"
                                + " on conflict do nothing",
                        schedule.name(),
                        schedule.toJson(),
                        Timestamp.from(firstDue))
                > 0;
    }

    boolean remove(String name) {
        return database.update("delete from landfall_schedule where name = ?", name) > 0;
    }

    List<Entry> all() {
        return database.query("select * from landfall_schedule order by name", (row, number) -> entry(row));
    }

    /** Moves a schedule on to its next due time. Returns false if it has been removed or replaced meanwhile. */
    boolean advance(Entry entry, Instant nextDue) {
        return database.update(
                        "update landfall_schedule set next_due = ? where name = ? and next_due = ?",
                        Timestamp.from(nextDue),
                        entry.schedule().name(),
                        Timestamp.from(entry.nextDue()))
                > 0;
    }

    void recordOutcome(Schedule schedule, String outcome, boolean skipped) {
        database.update(
                "update landfall_schedule set last_outcome = ?, skipped = skipped + ? where name = ?",
                outcome,
                skipped ? 1 : 0,
                schedule.name());
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                Schedule.parse(row.getString("schedule")),
                row.getTimestamp("next_due").toInstant(),
                row.getLong("skipped"),
                row.getString("last_outcome"));
    }
}
