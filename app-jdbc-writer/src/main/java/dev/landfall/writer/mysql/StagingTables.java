package dev.landfall.writer.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.OnDuplicate;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.ledger.Load;
import dev.landfall.writer.TableDesign;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates a load's staging table. It also checks privileges, so that a load which could not be published fails before
 * the copy rather than after it.
 */
record StagingTables(
        Session session,
        MySqlWarehouse warehouse,
        TableDesign design,
        @Nullable ExistingTable existing) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    /** @param apart whether no two splits are expected to have the same key */
    StagingTable create(Load load, boolean apart) {
        checkPrivileges();
        TablePath path = warehouse.workTables().stage(load.id());
        warehouse.workTables().drop(session, load.id());
        if (!apart || !canBeTwin(load)) {
            session.execute(withPositions(path));
            design.checkSlice(session, path);
            return new StagingTable(path, null);
        }
        if (existing == null) {
            session.execute(new MySqlDdl(warehouse.types()).create(path, design));
            return new StagingTable(path, TableDefinition.of(session, path));
        }
        session.execute("create table " + SQL.quote(path) + " like " + SQL.quote(design.path()));
        new Alteration(existing, design.changes(), warehouse.types().server())
                .whole(path)
                .ifPresent(session::execute);
        return new StagingTable(path, existing.definition());
    }

    StagingTable adopt(Load load) {
        checkPrivileges();
        TablePath path = warehouse.workTables().stage(load.id());
        TableDefinition definition = TableDefinition.of(session, path);
        return new StagingTable(path, definition.column(StagingTable.POSITION).isPresent() ? null : definition);
    }

    private boolean canBeTwin(Load load) {
        if (!Publisher.canRename(load, design)
                || design.plan().within() != null
                || design.plan().onDuplicate() != OnDuplicate.REJECT) {
            return false;
        }
        if (existing == null) {
            return design.write() instanceof Write.Replace
                    ? design.plan().replacesAll()
                    : design.write() instanceof Write.Append
                            || (design.write() instanceof Write.Upsert upsert
                                    && upsert.key().equals(design.written().key()));
        }
        return design.plan().replacesAll()
                && !design.model().usersOwn()
                && !(existing.lacksPrimaryKey() && warehouse.types().server().needsPrimaryKeys())
                && new TableDependencies(session, design.path())
                        .surviveSwap(existing.definition(), warehouse.types().server());
    }

    private String withPositions(TablePath path) {
        List<String> parts = new ArrayList<>();
        for (Column column : design.staged().columns()) {
            String collation = existing == null ? "" : existing.collation(column.name());
            boolean mark = column.equals(ControlColumns.DELETE);
            parts.add(SQL.quote(column.name()) + " " + (mark ? "boolean" : column.declaredType())
                    + (collation.isEmpty() || !SqlType.of(column).isText() ? "" : " collate " + collation) + " null");
        }
        parts.add(StagingTable.POSITION + " bigint primary key");
        List<String> key = matchedBy();
        if (!key.isEmpty() && design.written().columnNames().containsAll(key)) {
            parts.add("key " + MySqlDdl.index(design.written(), key));
        }
        return "create table " + SQL.quote(path) + " (" + String.join(", ", parts) + ") "
                + warehouse.types().server().tableOptions();
    }

    /** The columns by which publishing will look staged rows up. */
    private List<String> matchedBy() {
        if (existing == null || !(design.write() instanceof Write.Replace)) {
            return design.write().key();
        }
        TableDependencies dependencies = new TableDependencies(session, design.path());
        MySqlServer server = warehouse.types().server();
        if (!dependencies.mayBeReferredTo(server)) {
            return design.changesKey() ? design.written().key() : List.of();
        }
        List<String> referenced =
                dependencies.identifyingColumns(design.written().key(), server);
        return referenced.isEmpty() ? dependencies.likelyReferenced(design.written()) : referenced;
    }

    /** The server checks privileges before it finds that a statement has nothing to do. */
    private void checkPrivileges() {
        if (existing == null) {
            return;
        }
        String table = SQL.quote(design.path());
        String column = SQL.quote(design.written().columns().get(0).name());
        Write write = design.write();
        OnDuplicate onDuplicate = design.plan().onDuplicate();
        List<String> probes = new ArrayList<>(List.of("select * from " + table + " limit 0"));
        if (existing.schema().column(design.written().columns().get(0).name()).isPresent()) {
            probes.add("insert into %1$s (%2$s) select %2$s from %1$s where false".formatted(table, column));
            if (!write.key().isEmpty() || onDuplicate == OnDuplicate.SKIP || onDuplicate == OnDuplicate.UPDATE) {
                probes.add("update %1$s set %2$s = %2$s where false".formatted(table, column));
            }
        }
        if (write instanceof Write.Replace || write instanceof Write.Changes || onDuplicate == OnDuplicate.REPLACE) {
            probes.add("delete from " + table + " where false");
        }
        for (String probe : probes) {
            try {
                session.execute(probe);
            } catch (LandfallException e) {
                if (MySqlDialect.errorCode(e) != RowErrors.NO_DEFAULT) {
                    throw new LandfallException(e.kind(), design.path() + " cannot be loaded. " + e.getMessage(), e);
                }
            }
        }
    }
}
