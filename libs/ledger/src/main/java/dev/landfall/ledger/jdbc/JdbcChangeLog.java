package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.ChangeLog;
import dev.landfall.ledger.LoggedChange;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** The ledger's table of model changes. */
record JdbcChangeLog(JdbcLedger ledger, LedgerSql sql) implements ChangeLog {
    @Override
    public List<LoggedChange> all() {
        return select("true").stream()
                .filter(change -> ledger.lists(change.target()))
                .toList();
    }

    @Override
    public List<LoggedChange> unapplied(TablePath target) {
        return select("state <> 'applied' and " + LedgerSql.TARGET_IS, target.schema(), target.name());
    }

    private List<LoggedChange> select(String condition, Object... parameters) {
        return ledger.read(
                List.of(),
                session -> session.query(
                        sql.of("select c.*, " + sql.dialect().epochMillis("logged_at")
                                + " as millis from @schema_changes c where " + condition + " order by id"),
                        row -> new LoggedChange(
                                row.getLong("id"),
                                LedgerSql.target(row),
                                row.getLong("run_id"),
                                Instant.ofEpochMilli(row.getLong("millis")),
                                LoggedChange.State.valueOf(
                                        row.getString("state").toUpperCase(Locale.ROOT)),
                                row.getString("ddl")),
                        parameters));
    }

    @Override
    public void decide(List<Long> ids, LoggedChange.State decision) {
        String state = decision.name().toLowerCase(Locale.ROOT);
        ledger.exclusively(session -> ids.forEach(id -> session.execute(
                sql.of("update @schema_changes set state = ? where id = ? and state <> 'applied'"), state, id)));
    }
}
