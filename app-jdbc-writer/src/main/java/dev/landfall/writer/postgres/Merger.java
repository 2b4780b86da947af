package dev.landfall.writer.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.SupersededRows;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.UserStatements;
import java.util.List;

/**
 * Publishes a load by writing the staged rows into the target table itself, where a {@link TableSwap} is not possible
 * or not worthwhile. This writes the rows twice, but the table keeps whatever depends on it, and any snapshot sees
 * either the old rows or the new.
 */
final class Merger {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    private static final String PUBLISHED_WITHOUT_IDENTITY = """
            select relreplident = 'd' and not exists (select from pg_index where indrelid = c.oid and indisprimary)
               and exists (select from pg_publication_tables where schemaname = ?::name and tablename = relname)
              from pg_class c where oid = ?::regclass
            """;

    private final Session session;
    private final StagingTable stage;
    private final TableDesign design;
    private final StagedRows rows;
    private final Deduplicator deduplicator;
    private final Alteration alteration;
    private final String target;

    private final Routing routing;
    private final String ownRows;

    /** Whether policies may hide some of the table's rows, as the user has allowed. */
    private final boolean partlyHidden;

    private final List<String> columns;

    Merger(Session session, StagingTable stage, TableDesign design, StagedRows rows) {
        this.session = session;
        this.stage = stage;
        this.design = design;
        this.rows = rows;
        this.deduplicator = new Deduplicator(session, stage, design, rows);
        this.alteration = new Alteration(session, design);
        this.target = SQL.quote(design.path());
        this.routing = design.current() == null ? Routing.none(design.path()) : Routing.of(session, design.path());
        this.ownRows = routing.ownRows();
        this.partlyHidden = routing.rowSecurity() && RowSecurity.check(session, design);
        this.columns = design.filled().columnNames();
    }

    /** Publishes within the session's transaction. */
    void publish() {
        boolean exists = design.current() != null;
        if (!exists) {
            PostgresDdl.create(design.path(), design.filled()).forEach(session::execute);
        }
        boolean rewritten = exists && alteration.apply();
        UserStatements.run(session, "--pre-sql", design.path(), design.plan().before());
        SupersededRows.remove(session, ownRows, "%s", design);
        Write write = design.write();
        if (exists && write instanceof Write.Replace replace) {
            replace(replace, rewritten);
        } else {
            alteration.addKey();
            deduplicator.filterAgainstTable(ownRows);
            if (write instanceof Write.Changes changes) {
                applyChanges(changes);
            } else if (exists && write instanceof Write.Upsert) {
                analyze(write.key());
                rows.apply(some -> upsert(write.key(), some));
            } else {
                insertAll();
            }
        }
        session.execute("drop table " + stage.name());
    }

    private void replace(Write.Replace replace, boolean rewritten) {
        Locks.againstWriters(session, design.path());
        String delete = "delete from " + ownRows + " where " + design.inSlice();
        identifyRows();
        ForeignKeys incoming = ForeignKeys.to(session, design.path(), routing.descendants());
        List<String> referenced = incoming.referencedColumns();
        if (referenced.isEmpty()) {
            if (rewritten && replace.slice() == null && FrozenCopy.tryReplace(session, stage, design, alteration)) {
                return;
            }
            session.execute(delete);
            alteration.addKey();
            insertAll();
            return;
        }
        design.checkFills(referenced);
        if (routing.rowSecurity()) {
            RowSecurity.checkUpdate(session, design);
        }
        // Deleting a row that is about to come back would fail on other tables' foreign keys, or cascade into them.
        deduplicator.rejectRepeated(referenced);
        analyze(referenced);
        // A row that was rejected is not gone from the source, so what refers to it must stay.
        incoming.deleting(() -> session.execute(delete + " and (tableoid, ctid) in (select t.tableoid, t.ctid from "
                + ownRows + " t where not exists (select from " + stage.name() + " s where "
                + Deduplicator.sameKey(referenced)
                + ")" + (rows.hasRejects() ? " and " + incoming.noneRefersTo("t") : "") + ")"));
        alteration.addKey();
        rows.apply(some -> upsert(referenced, some));
    }

    /** The server deletes no row of a table in a publication unless it can tell subscribers which. */
    private void identifyRows() {
        if (!design.model().usersOwn()
                && design.written().key().isEmpty()
                && session.test(PUBLISHED_WITHOUT_IDENTITY, design.path().schema(), target)) {
            session.execute("alter table " + target + " replica identity full");
        }
    }

    private void applyChanges(Write.Changes changes) {
        List<String> key = changes.key();
        String delete = ControlColumns.DELETE.name();
        Removals removals = new Removals(session, stage, design, ownRows);
        if (key.isEmpty()) {
            identifyRows();
            rows.apply(some -> insert("not " + delete + " and " + some));
            removals.equalRows();
            return;
        } else if (changes.whole()) {
            analyze(key);
            removals.lost(changes);
        }
        if (changes.partial()) {

            rows.rejectAll(
                    "ctid in (select s.ctid from " + stage.name() + " s where not " + delete
                            + " and not exists (select from " + ownRows + " t where " + Deduplicator.sameKey(key)
                            + "))",
                    Write.Changes.INCOMPLETE);
        }
        if (changes.soft()) {
            analyze(key);
            writeChanged(key);
            removals.mark(key);
            return;
        }
        // A stream's first read is all new keys, which one pass over the primary key shows.
        if (key.equals(design.written().key())
                && !session.test("select exists (select from " + stage.name() + " s join " + ownRows + " t on "
                        + Deduplicator.sameKey(key) + ")")) {
            rows.apply(some -> insert("not " + delete + " and " + some));
            return;
        }
        analyze(key);
        rows.apply(some -> "delete from " + ownRows + " t using (select * from " + stage.name() + " where " + delete
                + " and " + some + ") s where " + Deduplicator.sameKey(key));
        writeChanged(key);
    }

    private void writeChanged(List<String> key) {
        String written = "not " + ControlColumns.DELETE.name() + " and ";
        UniqueValueSwap valueSwap = new UniqueValueSwap(session, stage, design, ownRows);
        rows.apply(some -> upsert(key, written + some), some -> valueSwap.statement(key, written + some));
    }

    /** Lets the planner choose between looking a few keys up and hashing many. */
    private void analyze(List<String> key) {
        session.execute("analyze " + stage.name() + " (" + SQL.quoteAll(key) + ")");
    }

    private void insertAll() {
        rows.insert(this::insert, routing.intercepted() || partlyHidden ? () -> routing.rowsGained(session) : () -> 0);
    }

    private String insert(String condition) {
        return insertFrom(stage.name() + " where " + condition);
    }

    private String insertFrom(String source) {
        String names = SQL.quoteAll(columns);
        String insert = "insert into " + target + " (" + names + ") overriding system value select " + names + " from "
                + source;
        return partlyHidden ? RowSecurity.ofVisibleRows(insert) : insert;
    }

    /** Unlike ON CONFLICT, this needs no unique index and spends no sequence values on rows that are there already. */
    private String upsert(List<String> key, String condition) {
        String staged = "(select * from " + stage.name() + " where " + condition + ") s";
        // Counting finds all new rows before one is written. An empty table is scanned for each, and must not grow
        // meanwhile.
        String insert = insertFrom("(select *, count(*) over () as _landfall_new from " + staged
                + " where not exists (select from " + ownRows + " t where " + Deduplicator.sameKey(key)
                + ")) s where _landfall_new > 0");
        List<String> values = design.written().columnNames().stream()
                .filter(column -> !key.contains(column))
                .map(SQL::quote)
                .toList();
        if (values.isEmpty()) {
            return insert;
        }
        // The *<> operator compares the stored bytes, so it works on every type and tells 1.0 from 1.00.
        return "update " + ownRows + " t set "
                + columns.stream()
                        .filter(column -> !key.contains(column))
                        .map(column -> SQL.quote(column) + " = s." + SQL.quote(column))
                        .collect(joining(", "))
                + " from " + staged + " where " + Deduplicator.sameKey(key) + " and " + row("t", values) + " *<> "
                + row("s", values)
                + "; " + insert;
    }

    private static String row(String table, List<String> quoted) {
        return quoted.stream().map(column -> table + "." + column).collect(joining(", ", "row(", ")::record"));
    }
}
