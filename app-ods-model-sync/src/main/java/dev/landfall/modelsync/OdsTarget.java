package dev.landfall.modelsync;

import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TableEdit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetTable;
import dev.landfall.core.target.WritePlan;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.Warehouse;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A warehouse with model sync in front of it. */
record OdsTarget(Warehouse warehouse) implements Target {
    @Override
    public Ledger ledger() {
        return warehouse.ledger();
    }

    @Override
    public String defaultSchema() {
        return warehouse.defaultSchema();
    }

    @Override
    public void createSchema(String schema) {
        warehouse.createSchema(schema);
    }

    @Override
    public Optional<TableSchema> describe(TablePath path) {
        return warehouse.describe(path);
    }

    @Override
    public List<String> invisibleColumns(TablePath path) {
        return warehouse.invisibleColumns(path);
    }

    @Override
    public boolean mayHaveRows(TablePath path) {
        return warehouse.mayHaveRows(path);
    }

    @Override
    public boolean exists(TablePath path) {
        return warehouse.exists(path);
    }

    @Override
    public OptionalLong countRows(TablePath path, long limit) {
        return warehouse.countRows(path, limit);
    }

    @Override
    public boolean hasValues(TablePath path, String column) {
        Dialect sql = warehouse.database().dialect();
        return warehouse
                .database()
                .call(session -> session.test("select exists (select 1 from %s where %s is not null)"
                        .formatted(sql.quote(path), sql.quote(column))));
    }

    @Override
    public SchemaChange retype(TableModel wanted, Column empty) {
        Column stored = warehouse.stored(wanted.schema()).column(empty.name()).orElseThrow();
        return new SchemaChange.WidenColumn(empty.name(), empty.type(), warehouse.typeOf(stored));
    }

    @Override
    public List<String> brokenViews() {
        return warehouse.brokenViews();
    }

    @Override
    public List<String> boundViews(TablePath path, @Nullable String column) {
        return warehouse.boundViews(path, column);
    }

    @Override
    public Column withType(Column column, String spelling) {
        return warehouse.withType(column, spelling);
    }

    @Override
    public List<SchemaChange> compare(TableModel wanted, TableSchema current, @Nullable TableModel recorded) {
        List<String> generated = warehouse.generatedColumns(current.path());
        return new ModelComparison(warehouse::commonType, column -> boundViews(current.path(), column))
                .changes(
                        without(generated, warehouse.stored(wanted.schema())),
                        current,
                        recorded == null ? null : recorded.schema());
    }

    @Override
    public List<String> ddl(TablePath path, SchemaChange change) {
        return warehouse.ddl(path, change);
    }

    /** All the databases spell most of these alike. */
    @Override
    public String ddl(TablePath path, TableEdit edit) {
        Dialect sql = warehouse.database().dialect();
        if (edit instanceof TableEdit.RenameColumn rename) {
            return "ALTER TABLE %s RENAME COLUMN %s TO %s"
                    .formatted(sql.quote(path), sql.quote(rename.from()), sql.quote(rename.to()));
        } else if (edit instanceof TableEdit.DropColumn drop) {
            return "ALTER TABLE %s DROP COLUMN %s".formatted(sql.quote(path), sql.quote(drop.column()));
        } else if (edit instanceof TableEdit.RenameTable rename) {
            return String.join(";\n", warehouse.rename(path, rename.to()));
        }
        return "DROP TABLE " + sql.quote(path);
    }

    @Override
    public TargetTable table(
            TableModel wanted, @Nullable TableSchema current, List<SchemaChange> changes, WritePlan plan) {
        TableSchema written = warehouse.stored(wanted.schema());
        if (current != null) {
            TableSchema changed = ModelComparison.apply(current, changes);
            List<Column> columns = without(warehouse.generatedColumns(current.path()), written).columnNames().stream()
                    .flatMap(name -> changed.column(name).stream())
                    .toList();
            written = written.withColumns(columns);
            written = written.withKey(written.columnNames().containsAll(changed.key()) ? changed.key() : List.of());
        }
        return warehouse.table(new TableDesign(wanted, current, written, changes, plan));
    }

    private static TableSchema without(List<String> names, TableSchema model) {
        return model.withColumns(model.columns().stream()
                .filter(column -> !names.contains(column.name()))
                .toList());
    }

    @Override
    public void discard(long loadId) {
        warehouse.discard(loadId);
    }

    @Override
    public void execute(List<String> statements) {
        warehouse.database().transact(session -> statements.forEach(session::execute));
    }

    @Override
    public void close() {
        warehouse.close();
    }
}
