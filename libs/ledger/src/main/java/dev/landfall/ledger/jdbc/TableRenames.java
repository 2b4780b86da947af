package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.ChosenName;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRename;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Moves a table's ledger entries to its new name and job, within the session's transaction. */
record TableRenames(Session session, LedgerSql sql, long runId) {

    private static final String SET_TARGET = " set target_schema = ?, target_table = ? where " + LedgerSql.TARGET_IS;

    void record(TableRename rename) {
        TablePath from = rename.from();
        TablePath to = rename.to();
        if (!from.equals(to)) {
            forget(to);
            for (String table : List.of("@tables", "@loads", "@schema_changes", "@row_counts")) {
                session.execute(
                        sql.of("update " + table + SET_TARGET), to.schema(), to.name(), from.schema(), from.name());
            }
            // A decision is matched by the text of its statement, which contains the table's name.
            Dialect dialect = session.database().dialect();
            onTable(
                    to,
                    "update @schema_changes set ddl = replace(ddl, ?, ?) where state = 'skipped' and ",
                    dialect.quote(from),
                    dialect.quote(to));
        }
        Stream.of("@names", "@cursors", "@flows", "@marks")
                .forEach(table -> onTable(from, "delete from " + table + " where "));
        Optional.ofNullable(rename.name()).ifPresent(name -> name(to, name));
        Job owner = rename.owner();
        String before = session.first(
                        sql.of("select job from @tables where job is not null and " + LedgerSql.TARGET_IS),
                        row -> LedgerSql.JSON
                                .readValue(row.getString(1), Job.class)
                                .fingerprint(),
                        to.schema(),
                        to.name())
                .orElse("");
        onTable(
                to,
                "update @loads set job = ?, source = ? where (job = ? or state = 'held') and ",
                owner.fingerprint(),
                owner.source().toString(),
                before);
        Optional<TableModel> model = session.first(
                sql.of("select model from @tables where model is not null and " + LedgerSql.TARGET_IS),
                row -> LedgerSql.JSON.readValue(row.getString(1), TableModel.class),
                to.schema(),
                to.name());
        model.ifPresent(
                found -> onTable(to, "update @tables set job = ? where ", LedgerSql.JSON.writeValueAsString(owner)));
        new CommitEntries(session, sql, to)
                .edited(
                        runId,
                        Stream.ofNullable(rename.ddl()).toList(),
                        model.map(found -> found.withSchema(found.schema().withPath(to)))
                                .orElse(null));
    }

    /** Clears the entries of an earlier table that had this name and no longer exists. */
    private void forget(TablePath table) {
        Stream.of("@tables", "@names", "@cursors", "@flows", "@marks", "@row_counts")
                .forEach(entries -> onTable(table, "delete from " + entries + " where "));
        session.execute(
                sql.of(
                        "update @rejects set state = 'obsolete' where state = 'open' and load_id in (select id from @loads where "
                                + LedgerSql.TARGET_IS + ")"),
                table.schema(),
                table.name());
        onTable(table, "update @loads set purpose = 'batch' where state <> 'staging' and ");
    }

    private void name(TablePath target, ChosenName name) {
        SourceName source = name.source();
        Object[] chosen = {
            target.schema(),
            source.source(),
            source.table().schema(),
            source.table().name(),
            name.wish().name(),
            target.name()
        };
        session.execute(
                sql.of(
                        "delete from @names where target_schema = ? and source_name = ? and source_schema = ? and source_table = ? and wish = ? and target_table <> ?"),
                chosen);
        session.execute(
                sql.of(
                        "insert into @names (target_schema, source_name, source_schema, source_table, wish, target_table) values (?, ?, ?, ?, ?, ?)"),
                chosen);
    }

    private void onTable(TablePath table, String start, Object... parameters) {
        sql.onTable(session, table, start, parameters);
    }
}
