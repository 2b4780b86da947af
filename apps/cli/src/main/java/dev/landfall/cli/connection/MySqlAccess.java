package dev.landfall.cli.connection;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Privileges on MySQL and MariaDB. Their catalogs leave out what comes through roles and wildcards, so the server is asked
 * to prepare statements, or to run them on a table that does not exist. Either checks privileges and changes nothing.
 */
record MySqlAccess(Session session) implements Access {
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1017, 1146);

    @Override
    public Map<String, Boolean> tables() {
        return session
                .texts(
                        "select table_name from information_schema.tables where table_schema = database()"
                                + " and table_type in ('BASE TABLE', 'SYSTEM VERSIONED') and left(table_name, 10) <> '_landfall_'")
                .stream()
                .collect(Collectors.toMap(
                        table -> table, table -> may("select * from " + MySqlDialect.INSTANCE.quote(table))));
    }

    @Override
    public String readGrant() {
        return grant("SELECT");
    }

    @Override
    public Finding asTarget() {
        if (session.test("select cast(@@global.read_only as char) not in ('OFF', '0')")) {
            return Access.readOnly();
        }
        return mayWrite()
                ? Finding.ok(Step.PRIVILEGE, "As a target: it may create the ledger and the ODS's tables.")
                : Finding.failed(
                        Step.PRIVILEGE,
                        "As a target: it may not create or write the ledger and the ODS's tables.",
                        grant("SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP"));
    }

    /** A rename needs ALTER and DROP for its first name, and CREATE and INSERT for its second. */
    private boolean mayWrite() {
        String absent = "_landfall_probe_" + UUID.randomUUID().toString().replace("-", "");
        return Stream.of("select 1 from %s", "update %s set one = 1", "delete from %s", "rename table %1$s to %1$s_2")
                .allMatch(statement -> isPermitted(statement.formatted(absent)));
    }

    private String grant(String privilege) {
        return "GRANT %s ON %s.* TO %s;"
                .formatted(
                        privilege,
                        MySqlDialect.INSTANCE.quote(session.database().address().database()),
                        session.database().account());
    }

    private boolean may(String statement) {
        return isPermitted("prepare landfall_probe from " + MySqlDialect.INSTANCE.literal(statement));
    }

    private boolean isPermitted(String statement) {
        try {
            session.execute(statement);
            return true;
        } catch (LandfallException e) {
            if (NO_SUCH_TABLE.contains(MySqlDialect.errorCode(e))) {
                return true;
            }
            if (e.kind() != LandfallException.Kind.USAGE) {
                throw e;
            }
            return false;
        }
    }
}
