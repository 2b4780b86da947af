package dev.landfall.cli.connection;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.core.error.LandfallException;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Privileges on MySQL and MariaDB. Their catalogs leave out what comes through roles and wildcards, so the server is asked
 * to prepare statements, which checks privileges and runs nothing.
 */
record MySqlAccess(Session session) implements Access {
    @Override
    public boolean encrypted() {
        return session.query("show session status like 'Ssl_cipher'", row -> row.getString(2)).stream()
                .anyMatch(cipher -> !cipher.isEmpty());
    }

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
        return may("create table _landfall_probe as select 1 as one")
                ? Finding.ok(Step.PRIVILEGE, "As a target: it may create the ledger and the ODS's tables.")
                : Finding.failed(
                        Step.PRIVILEGE,
                        "As a target: it may not create the ledger and the ODS's tables.",
                        grant("SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP"));
    }

    private String grant(String privilege) {
        return "GRANT %s ON %s.* TO %s;"
                .formatted(
                        privilege,
                        MySqlDialect.INSTANCE.quote(session.database().address().database()),
                        session.database().account());
    }

    private boolean may(String statement) {
        try {
            session.execute("prepare landfall_probe from " + MySqlDialect.INSTANCE.literal(statement));
            return true;
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.USAGE) {
                throw e;
            }
            return false;
        }
    }
}
