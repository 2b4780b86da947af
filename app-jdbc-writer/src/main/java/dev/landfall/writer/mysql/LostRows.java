package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.writer.TableDesign;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Deletes the rows of a table that a replace does not bring back, where foreign keys refer to that table.
 *
 * @param key the columns by which the table's rows are matched with the staged rows
 */
record LostRows(
        Session session,
        MySqlServer server,
        TableDesign design,
        TableDependencies dependencies,
        StagedRows rows,
        List<String> key) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final Pattern BLOCKER = Pattern.compile("fails \\((`.+?`), CONSTRAINT (`.+?`) FOREIGN KEY");

    /**
     * Rejects the staged rows whose parent in the same table is about to go, then their children, and so on down. If there
     * are rejects already, those parents stay instead.
     */
    void rejectOrphans() {
        if (rows.hasRejects() || !rows.keepsPositions()) {
            return;
        }
        String orphaned = dependencies.references().stream()
                .filter(reference ->
                        isOwn(reference) && design.written().columnNames().containsAll(reference.columns()))
                .map(reference -> "exists (select 1 " + lost() + " and " + reference.joins("orphan", table()) + ")")
                .collect(joining(" or "));
        boolean more = !orphaned.isEmpty();
        while (more) {
            more = rows.rejectAllAs(
                    "orphan",
                    orphaned,
                    "The row refers by a foreign key to a row that this load removes from the table.");
        }
    }

    void delete() {
        try {
            if (rows.hasRejects()) {
                deleteUnreferenced();
            } else {
                if (refersToItself()) {
                    // InnoDB checks each row as it goes, so the leaves go first, and so on up.
                    repeat("delete ignore " + lost());
                }
                session.execute("delete " + lost());
            }
        } catch (LandfallException e) {
            throw RowErrors.isForeignKey(e) ? blocked(e) : e;
        }
    }

    /**
     * Deletes these rows with foreign keys on, so that the keys of tables which the login cannot see take effect,
     * before all rows are deleted with foreign keys off. Where there are rejects, such a key may stop the load but must
     * not cascade.
     */
    void applyHiddenForeignKeys() {
        try {
            if (rows.hasRejects()) {
                failIfBlocked(() -> session.execute("delete " + lost()));
            } else {
                session.execute("delete " + lost());
            }
        } catch (LandfallException e) {
            throw RowErrors.isForeignKey(e) ? blocked(e) : e;
        }
    }

    /** Tries a delete, and undoes it with all that it cascaded into. */
    private void failIfBlocked(Runnable delete) {
        session.execute("savepoint trial");
        try {
            delete.run();
        } catch (LandfallException e) {
            throw RowErrors.isForeignKey(e) ? rejectsAreReferredTo() : e;
        }
        session.execute("rollback to trial");
    }

    private LandfallException rejectsAreReferredTo() {
        return LandfallException.failed(
                "%s has rejects, and deleting their old rows could reach a table that refers to it but that this login cannot see. Mend the rejects, grant the login SELECT on that table, or use --mode upsert."
                        .formatted(design.path()));
    }

    /** A row that was rejected is not gone from the source, so what refers to it must stay. */
    private void deleteUnreferenced() {
        String unreferenced = lost()
                + dependencies.references().stream().map(this::andIsNotUsedBy).collect(joining());
        Optional<Boolean> hidden = dependencies.hasHiddenReferences(server);
        if (hidden.orElse(false)
                && !session.texts("select 1 " + unreferenced + " limit 1").isEmpty()) {
            throw rejectsAreReferredTo();
        }
        Runnable delete = () -> repeat("delete " + unreferenced);
        if (hidden.isPresent()) {
            delete.run();
        } else {
            failIfBlocked(delete);
            withoutCascading(session, delete);
        }
    }

    /** A table that the login cannot see may refer to the deleted rows, and must not lose its own to a cascade. */
    static void withoutCascading(Session session, Runnable delete) {
        session.execute("set foreign_key_checks = 0");
        try {
            delete.run();
        } finally {
            session.execute("set foreign_key_checks = 1");
        }
    }

    /** A DELETE may read its own table only through a copy, which the LIMIT forces. */
    private String andIsNotUsedBy(TableDependencies.Reference reference) {
        String child = isOwn(reference)
                ? "(select distinct " + SQL.quoteAll(reference.columns()) + " from " + table() + " limit "
                        + Long.MAX_VALUE + ")"
                : SQL.quote(reference.child());
        return " and not exists (select 1 from " + child + " child where " + reference.joins("child", table()) + ")";
    }

    private void repeat(String delete) {
        boolean again = refersToItself();
        long deleted = session.execute(delete);
        while (again && deleted > 0) {
            deleted = session.execute(delete);
        }
    }

    private LandfallException blocked(LandfallException cause) {
        Matcher named = BLOCKER.matcher(RowErrors.message(cause));
        boolean known = named.find();
        return TableDesign.stillReferredTo(
                design.path(),
                known ? named.group(1).replace("`", "") : "another table",
                known ? named.group(2).replace("`", "") : "its foreign key",
                cause);
    }

    boolean refersToItself() {
        return dependencies.parents().contains(dependencies.table());
    }

    private boolean isOwn(TableDependencies.Reference reference) {
        return reference.child().equals(dependencies.table());
    }

    private String lost() {
        return "from " + table() + " where " + design.inSlice() + " and not exists (select 1 from " + rows.staged()
                + " where " + Deduplicator.sameKey(key, table()) + ")";
    }

    private String table() {
        return SQL.quote(dependencies.table());
    }
}
