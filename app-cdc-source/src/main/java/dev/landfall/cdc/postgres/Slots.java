package dev.landfall.cdc.postgres;

import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.OdsNames;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;

/** A database's replication slots. */
public record Slots(Database database) {
    /** How the slots and publications that Landfall makes for itself start. */
    static final String PREFIX = "landfall_";

    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final String SLOTS = """
            select slot_name, active, coalesce(confirmed_flush_lsn - '0/0', 0), coalesce(pg_current_wal_lsn() - restart_lsn, 0),
                   restart_lsn is null or to_jsonb(s) ->> 'wal_status' = 'lost'
            from pg_replication_slots s where database = current_database() and plugin = 'pgoutput' order by 1
            """;

    /**
     * A logical slot.
     *
     * @param confirmed the position before which its changes are gone
     * @param retained the bytes of WAL that it keeps
     */
    public record Slot(String name, boolean active, long confirmed, long retained, boolean lost) {}

    public List<Slot> all() {
        return database.call(session -> session.query(
                SLOTS,
                row -> new Slot(
                        row.getString(1), row.getBoolean(2), row.getLong(3), row.getLong(4), row.getBoolean(5))));
    }

    public Optional<Slot> find(String name) {
        return all().stream().filter(slot -> slot.name().equals(name)).findFirst();
    }

    /** Makes a slot unless there is one that works, and returns where the present is in it. */
    long create(String name) {
        Slot found = find(name).orElse(null);
        if (found != null && found.active()) {
            throw LandfallException.retryable("The slot " + name + " is in use.");
        } else if (found != null && !found.lost()) {
            // What it has kept is of no use to a new copy, and may be older than the publication.
            return Math.max(
                    found.confirmed(),
                    database.call(session -> session.number("select pg_current_wal_flush_lsn() - '0/0'")));
        }
        return database.call(session -> {
            session.begin();
            // It waits for the transactions that are open, and holds up none.
            session.execute("set local lock_timeout = 0");
            if (found != null) {
                session.execute("select pg_drop_replication_slot(?)", name);
            } else if (session.test(
                    "select count(*) >= current_setting('max_replication_slots')::int from pg_replication_slots")) {
                throw LandfallException.usage(
                        "The source has no replication slot to spare. Remove one with 'landfall capture remove', or raise max_replication_slots and restart it.");
            }
            return session.number("select lsn - '0/0' from pg_create_logical_replication_slot(?, 'pgoutput')", name);
        });
    }

    /** Throws unless the slot has every change after a position. */
    void require(String name, long lsn) {
        Slot slot = find(name)
                .orElseThrow(() ->
                        new SourceLog.Gap("The source has no slot " + name + ", so changes may have been missed."));
        if (slot.lost()) {
            throw new SourceLog.Gap(
                    "The source has removed WAL that the slot " + name + " needed, so changes have been missed.");
        } else if (slot.confirmed() > lsn) {
            throw new SourceLog.Gap(
                    "The slot %s starts at %s, but this job stands at %s, so changes may have been missed."
                            .formatted(
                                    name,
                                    LogSequenceNumber.valueOf(slot.confirmed()).asString(),
                                    LogSequenceNumber.valueOf(lsn).asString()));
        } else if (database.call(session -> session.number("select pg_current_wal_lsn() - '0/0'")) < lsn) {
            throw new SourceLog.Gap("The source's log ends before this job's position, as it does after a restore.");
        }
    }

    /** The name of the publication that Landfall makes for a slot. */
    static String publicationOf(String slot) {
        String name = slot.startsWith(PREFIX) ? slot : PREFIX + slot;
        return OdsNames.fits(name) ? name : OdsNames.suffixed(name, slot);
    }

    /** Removes a slot, and its publication if Landfall made that. Returns what there was. */
    public List<String> remove(String name) {
        List<String> removed = new ArrayList<>();
        Optional<Slot> slot = find(name);
        if (slot.filter(Slot::active).isPresent()) {
            throw new LandfallException(
                    LandfallException.Kind.ALREADY_RUNNING,
                    "The slot " + name + " is in use. Stop its job first.",
                    null);
        }
        database.transact(session -> {
            session.execute("set transaction read write");
            String publication = publicationOf(name);
            if (session.test("select exists (select from pg_publication where pubname = ?::name)", publication)) {
                session.execute("drop publication " + SQL.quote(publication));
                removed.add("publication " + publication);
            }
            if (slot.isPresent()) {
                session.execute("select pg_drop_replication_slot(?)", name);
                removed.add("slot " + name);
            }
        });
        return removed;
    }
}
