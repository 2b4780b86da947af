package dev.landfall.writer.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.RoundTrip;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.postgres.PostgresLedger;
import dev.landfall.writer.TableDesign;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The table that holds a load's rows until they are published. It has the target's real types and checks, so bad rows
 * are found while the source is still being read. It is logged: a crash of the server would empty an unlogged one
 * behind the ledger's back.
 *
 * @param keepsPositions whether each row says where it was read, which rules out becoming the target by a rename
 */
record StagingTable(long loadId, boolean keepsPositions) {
    static final String POSITION = "_landfall_position";
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    private static final String SELF_FILLING_COLUMNS = """
            select attname from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped
               and (attnotnull or atthasdef)
            """;

    /** From version 18, NOT NULL is a constraint, which the server names after the table that it was made for. */
    private static final String NOT_NULL_RENAMES = """
            select format('alter table %s rename constraint %I to %I', conrelid::regclass, conname, wanted)
              from pg_constraint join pg_attribute on attrelid = conrelid and attnum = conkey[1],
                   concat(?::text, '_', attname, '_not_null') wanted
             where conrelid = ?::regclass and contype = 'n' and starts_with(conname, ?) and octet_length(wanted) < 64
            """;

    static String name(long loadId) {
        return SQL.quote(new StagingTable(loadId, false).path());
    }

    TablePath path() {
        return new TablePath(PostgresLedger.SCHEMA, "_landfall_stage_" + loadId);
    }

    String name() {
        return SQL.quote(path());
    }

    static StagingTable create(Session session, Load load, TableDesign design) {
        checkPrivilege(session, design);
        boolean exists = design.current() != null;
        boolean changes = design.write() instanceof Write.Changes;
        boolean renamable = exists
                ? design.plan().replacesAll() && TableDependencies.canBeCarriedOver(session, design.path())
                : !changes;
        StagingTable stage = new StagingTable(load.id(), !renamable);
        List<String> statements = exists
                ? stage.likeTarget(session, design)
                : new ArrayList<>(PostgresDdl.create(stage.path(), design.filled()));
        if (changes) {
            statements.add("alter table " + stage.name() + " add " + ControlColumns.DELETE.name() + " boolean");
        }
        if (stage.keepsPositions()) {
            statements.add("alter table " + stage.name() + " add " + POSITION + " bigint");
        }
        statements.add("alter table " + stage.name() + " set (autovacuum_enabled = false)");
        session.execute(String.join(";\n", statements));
        stage.stamp(session, load, design);
        design.checkSlice(session, stage.path());
        return stage;
    }

    static StagingTable adopt(Session session, Load load, TableDesign design) {
        checkPrivilege(session, design);
        StagingTable stage = find(session, load);
        stage.stamp(session, load, design);
        return stage;
    }

    static StagingTable find(Session session, Load load) {
        return new StagingTable(
                load.id(),
                session.test(
                        "select exists (select from pg_attribute where attrelid = ?::regclass and attname = ?::name)",
                        name(load.id()),
                        POSITION));
    }

    /** Says before the copy, rather than after it, that the table could not be published. */
    private static void checkPrivilege(Session session, TableDesign design) {
        String user = session.database().address().user();
        String schema = design.path().schema();
        if (design.current() == null) {
            if (!session.test("select has_schema_privilege(?, 'create')", schema)) {
                throw LandfallException.usage(
                        "%s has no privilege to create tables in %s. Run in the target: GRANT USAGE, CREATE ON SCHEMA %s TO %s;"
                                .formatted(user, schema, SQL.quote(schema), SQL.quote(user)));
            }
            return;
        }
        String table = SQL.quote(design.path());
        Write write = design.write();
        String needed = write instanceof Write.Append
                ? "SELECT, INSERT"
                : write instanceof Write.Upsert
                        ? "SELECT, INSERT, UPDATE"
                        : write instanceof Write.Replace ? "SELECT, INSERT, DELETE" : "SELECT, INSERT, UPDATE, DELETE";
        record Access(boolean granted, boolean rowSecurity) {}
        Access access = session.query(
                        "select bool_and(has_table_privilege(?, p)), row_security_active(?::regclass) from unnest(string_to_array(?, ', ')) p",
                        row -> new Access(row.getBoolean(1), row.getBoolean(2)),
                        table,
                        table,
                        needed)
                .get(0);
        if (!access.granted()) {
            throw LandfallException.usage("%s has no privilege to load %s. Run in the target: GRANT %s ON %s TO %s;"
                    .formatted(user, design.path(), needed, table, SQL.quote(user)));
        }
        if (access.rowSecurity()) {
            RowSecurity.check(session, design);
        }
        if (!write.key().isEmpty()) {
            for (String column : session.texts(
                    "select attname from pg_attribute where attrelid = ?::regclass and attidentity = 'a'", table)) {
                if (design.written().column(column).isPresent() && !write.key().contains(column)) {
                    throw LandfallException.usage(
                            "%s of %s is an identity column that no update can set. Match rows by it with --key, or leave it out with --exclude-column."
                                    .formatted(column, design.path()));
                }
            }
        }
        if (!design.changes().isEmpty()
                && !session.test(
                        "select pg_has_role(relowner, 'usage') from pg_class where oid = ?::regclass", table)) {
            throw LandfallException.usage(
                    "%s must be altered to fit its source, but %s does not own it. Alter it yourself, or use --on-schema-change keep."
                            .formatted(design.path(), user));
        }
    }

    private List<String> likeTarget(Session session, TableDesign design) {
        String target = SQL.quote(design.path());
        List<String> statements = new ArrayList<>();
        // A delete has no values but its key, so changes meet the table's constraints only as they are applied.
        boolean constrained = !(design.write() instanceof Write.Changes);
        statements.add("create table " + name() + " (like " + target
                + (constrained
                        ? " including all excluding indexes"
                                + " excluding defaults excluding identity excluding generated excluding statistics)"
                        : ")"));
        RoundTrip trip = new RoundTrip(session);
        List<String> selfFilling = trip.query(SELF_FILLING_COLUMNS, row -> row.getString(1), target);
        List<String> ownChecks = trip.query(
                "select conname from pg_constraint where conrelid = ?::regclass and contype = 'c' and connoinherit",
                row -> row.getString(1),
                target);
        trip.send();
        if (constrained) {
            // These do not hold for rows that the table passes on to its descendants. Its own meet them when published.
            ownChecks.forEach(
                    check -> statements.add("alter table " + name() + " drop constraint " + SQL.quote(check)));
        }
        statements.addAll(PostgresDdl.alter(path(), design.changes()));
        // Columns that the load does not fill get their values from the target's own defaults, when it is published.
        TableSchema filled = design.filled();
        for (String column : selfFilling) {
            if (filled.column(column).isEmpty()) {
                statements.add("alter table " + name() + " drop " + SQL.quote(column));
            } else if (!constrained) {
                statements.add("alter table " + name() + " alter " + SQL.quote(column) + " drop not null");
            }
        }
        Stream.concat(constrained ? design.written().key().stream() : Stream.empty(), design.write().key().stream())
                .distinct()
                .forEach(column ->
                        statements.add("alter table " + name() + " alter " + SQL.quote(column) + " set not null"));
        return statements;
    }

    /** The server fills the control columns, so rows go through COPY just as they were read. */
    private void stamp(Session session, Load load, TableDesign design) {
        if (design.stamped()) {
            session.execute(
                    "alter table " + name() + " alter " + ControlColumns.SYNCED_AT.name() + " set default now(), alter "
                            + ControlColumns.RUN_ID.name() + " set default " + load.runId() + "::bigint");
        }
    }

    /** Removes what only staging needed. */
    void finish(Session session, TableDesign design) {
        RoundTrip trip = new RoundTrip(session);
        List<String> renames = trip.query(
                NOT_NULL_RENAMES, row -> row.getString(1), design.path().name(), name(), path().name());
        trip.execute("alter table " + name() + " reset (autovacuum_enabled)"
                + (design.stamped()
                        ? ControlColumns.ALL.stream()
                                .map(column -> ", alter " + column.name() + " drop default")
                                .collect(joining())
                        : ""));
        trip.send();
        renames.forEach(session::execute);
    }
}
