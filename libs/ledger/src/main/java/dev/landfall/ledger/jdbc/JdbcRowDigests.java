package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.CommitId;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.RowDigests;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The table {@code row_digests} of a detached ledger. */
record JdbcRowDigests(JdbcLedger ledger, LedgerSql sql) implements RowDigests {
    private static final String COMMITTED = " from @row_digests where is_committed and " + LedgerSql.TARGET_IS;

    @Override
    public Optional<Summary> summary(TablePath table) {
        return ledger.read(
                Optional.empty(),
                session -> session.first(
                                sql.of("select content" + COMMITTED + " and part = 0 order by split limit 1"),
                                row -> row.getBytes(1),
                                table.schema(),
                                table.name())
                        .map(header -> new Summary(
                                header,
                                session.number(
                                        sql.of("select coalesce(sum(size), 0)" + COMMITTED + " and part > 0"),
                                        table.schema(),
                                        table.name()))));
    }

    @Override
    public void read(TablePath table, Consumer<byte[]> each) {
        ledger.read(
                0L,
                session -> session.stream(
                        sql.of("select content" + COMMITTED + " and part > 0"),
                        row -> each.accept(row.getBytes(1)),
                        table.schema(),
                        table.name()));
    }

    static void add(Session session, LedgerSql sql, Load load, int split, int part, byte[] content) {
        session.execute(
                sql.of(
                        "insert into @row_digests (load_id, split, part, target_schema, target_table, size, content) values (?, ?, ?, ?, ?, ?, ?)"),
                load.id(),
                split,
                part,
                load.target().schema(),
                load.target().name(),
                content.length,
                content);
    }

    /**
     * Replaces a table's earlier digests with those of a load, and returns whether the load had any.
     *
     * @param replaces whether to remove the earlier digests even if the load had none
     */
    static boolean commit(Session session, LedgerSql sql, CommitId id, boolean replaces) {
        boolean any =
                session.execute(sql.of("update @row_digests set is_committed = true where load_id = ?"), id.number())
                        > 0;
        if (any || replaces) {
            sql.onTable(session, id.table(), "delete from @row_digests where load_id <> ? and ", id.number());
        }
        return any;
    }

    /** Removes the digests of a table's loads that have failed or been given up. */
    static void removeAbandoned(Session session, LedgerSql sql, TablePath table) {
        List<Long> abandoned = session.query(
                sql.of("select distinct load_id from @row_digests d where not is_committed and not exists"
                        + " (select 1 from @loads l where l.id = d.load_id and l.state = 'staging') and "
                        + LedgerSql.TARGET_IS),
                row -> row.getLong(1),
                table.schema(),
                table.name());
        if (!abandoned.isEmpty()) {
            session.execute(sql.of("delete from @row_digests where load_id in " + LedgerSql.list(abandoned)));
        }
    }
}
