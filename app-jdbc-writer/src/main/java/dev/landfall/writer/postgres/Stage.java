package dev.landfall.writer.postgres;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresLedger;
import dev.landfall.writer.TableDesign;
import java.util.ArrayList;
import java.util.List;

/**
 * The table that holds a load's rows until they are published. It has the target's real types and checks, so bad rows
 * are found while the source is still being read. It is logged: a crash of the server would empty an unlogged one
 * behind the ledger's back.
 *
 * @param keepsPositions whether each row says where it was read, which rules out becoming the target by a rename
 */
record Stage(long loadId, boolean keepsPositions) {
    static final String POSITION = "_landfall_position";
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    private static final String SELF_FILLING_COLUMNS = """
            select attname from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped
               and (attnotnull or atthasdef)
            """;

    static String name(long loadId) {
        return SQL.quote(new Stage(loadId, false).path());
    }

    TablePath path() {
        return new TablePath(PostgresLedger.SCHEMA, "_landfall_stage_" + loadId);
    }

    String name() {
        return SQL.quote(path());
    }

    static Stage create(Session session, Load load, TableDesign design) {
        checkPrivilege(session, design);
        boolean exists = design.current() != null;
        Stage stage = new Stage(load.id(), exists && !Attachments.canBeCarriedOver(session, design.path()));
        List<String> statements = exists
                ? stage.likeTarget(session, design)
                : new ArrayList<>(PostgresDdl.create(stage.path(), design.withControlColumns()));
        if (stage.keepsPositions()) {
            statements.add("alter table " + stage.name() + " add " + POSITION + " bigint");
        }
        statements.add("alter table " + stage.name() + " set (autovacuum_enabled = false)");
        statements.add(stage.stamp(load));
        session.execute(String.join(";\n", statements));
        return stage;
    }

    static Stage adopt(Session session, Load load, TableDesign design) {
        checkPrivilege(session, design);
        Stage stage = new Stage(
                load.id(),
                session.test(
                        "select exists (select from pg_attribute where attrelid = ?::regclass and attname = ?::name)",
                        name(load.id()),
                        POSITION));
        session.execute(stage.stamp(load));
        return stage;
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
        if (!session.test(
                "select bool_and(has_table_privilege(?, p)) from unnest(array['select', 'insert', 'delete']) p",
                table)) {
            throw LandfallException.usage(
                    "%s has no privilege to load %s. Run in the target: GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO %s;"
                            .formatted(user, design.path(), table, SQL.quote(user)));
        }
    }

    private List<String> likeTarget(Session session, TableDesign design) {
        String target = SQL.quote(design.path());
        List<String> statements = new ArrayList<>();
        statements.add("create table " + name() + " (like " + target + " including all excluding indexes"
                + " excluding defaults excluding identity excluding generated excluding statistics)");
        statements.addAll(PostgresDdl.alter(path(), design.changes()));
        for (String column : design.written().key()) {
            statements.add("alter table " + name() + " alter " + SQL.quote(column) + " set not null");
        }
        // Columns that the load does not fill get their values from the target's own defaults, when it is published.
        TableSchema filled = design.withControlColumns();
        for (String column : session.texts(SELF_FILLING_COLUMNS, target)) {
            if (filled.column(column).isEmpty()) {
                statements.add("alter table " + name() + " drop " + SQL.quote(column));
            }
        }
        return statements;
    }

    /** The server fills the control columns, so rows go through COPY just as they were read. */
    private String stamp(Load load) {
        return "alter table " + name() + " alter " + ControlColumns.SYNCED_AT.name() + " set default now(), alter "
                + ControlColumns.RUN_ID.name() + " set default " + load.runId() + "::bigint";
    }

    /** Removes what only staging needed. */
    void finish(Session session) {
        session.execute("alter table " + name() + " alter " + ControlColumns.SYNCED_AT.name() + " drop default, alter "
                + ControlColumns.RUN_ID.name() + " drop default, reset (autovacuum_enabled)");
    }
}
