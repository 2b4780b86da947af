package dev.landfall.cdc.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.ArrayList;
import java.util.List;

/** What a PostgreSQL server and login need for capture. */
final class ServerCheck {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final String MAY_REPLICATE = """
            select rolsuper or rolreplication or exists (
              select from pg_roles where rolname = 'rds_replication' and pg_has_role(oid, 'member'))
            from pg_roles where rolname = current_user
            """;

    /** A standby goes by its application's name, and a star stands for any. */
    private static final String WAITS_FOR_CAPTURE = """
            select current_setting('synchronous_standby_names') ~* '(^|[\\s,("])(\\*|landfall)($|[\\s,)"])'
            """;

    private static final String NAME_STANDBYS =
            "ALTER SYSTEM SET synchronous_standby_names = 'its, standbys'; SELECT pg_reload_conf();"
                    + " -- by name, with neither * nor landfall, or its commits would wait for the capture";

    private ServerCheck() {}

    /** Throws with every statement that is needed. */
    static void run(Session session, Options options) {
        if (session.test("select pg_is_in_recovery()")) {
            throw LandfallException.usage("The source is a standby. Capture from its primary.");
        }
        List<String> statements = new ArrayList<>();
        if (!session.test("select current_setting('wal_level') = 'logical'")) {
            statements.add("ALTER SYSTEM SET wal_level = logical; -- and restart the server");
        }
        for (String limit : List.of("max_wal_senders", "max_replication_slots")) {
            if (session.test("select current_setting(?) = '0'", limit)) {
                statements.add("ALTER SYSTEM SET " + limit + " = 10; -- and restart the server");
            }
        }
        if (!session.test(MAY_REPLICATE)) {
            statements.add("ALTER ROLE "
                    + SQL.quote(session.texts("select current_user").get(0)) + " REPLICATION;");
        }
        if (!options.isOn(PostgresCaptureOptions.UNLIMITED_WAL)
                && session.test("select coalesce(current_setting('max_slot_wal_keep_size', true), '-1') = '-1'")) {
            statements.add("ALTER SYSTEM SET max_slot_wal_keep_size = '20GB'; SELECT pg_reload_conf();"
                    + " -- or what its disk can spare while the target is down; " + PostgresCaptureOptions.UNLIMITED_WAL
                    + " does without");
        }
        if (session.test(WAITS_FOR_CAPTURE)) {
            statements.add(NAME_STANDBYS);
        }
        if (!statements.isEmpty()) {
            throw notReady(statements);
        }
    }

    /** Throws if commits may wait for the capture, which waits for them in turn. */
    static void refuseToBeAwaited(Database database) {
        if (database.call(session -> session.test(WAITS_FOR_CAPTURE))) {
            throw notReady(List.of(NAME_STANDBYS));
        }
    }

    private static LandfallException notReady(List<String> statements) {
        return LandfallException.usage(
                "The source is not ready for change capture. Run there:\n  " + String.join("\n  ", statements));
    }
}
