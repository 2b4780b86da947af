package dev.landfall.writer.postgres;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.core.schema.Widening;
import dev.landfall.core.target.TargetTable;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.ledger.JdbcLedger;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresLedger;
import dev.landfall.jdbc.postgres.PostgresTypes;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.Warehouse;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database as a target. */
public final class PostgresWarehouse implements Warehouse {
    /** How the application name of every target session starts. */
    static final String SESSION_TAG = "landfall target ";

    private static final String COLUMNS = """
            with recursive columns as (
              select attrelid, attnum, attname, attnotnull, format_type(atttypid, atttypmod) as declared,
                     atttypid as type, atttypmod as bounds
                from pg_attribute where attrelid = ? and attnum > 0 and not attisdropped
              union all
              select attrelid, attnum, attname, attnotnull, declared, typbasetype, typtypmod
                from columns join pg_type t on t.oid = type where typtype = 'd')
            select attname, format_type(type, bounds), typtype = 'e', declared, not attnotnull,
                   pg_get_expr(adbin, adrelid), col_description(attrelid, attnum)
              from columns join pg_type t on t.oid = type left join pg_attrdef on adrelid = attrelid and adnum = attnum
             where typtype <> 'd' order by attnum
            """;

    private static final String KEY = """
            select attname from pg_constraint cross join unnest(conkey) with ordinality as key (attnum, place)
              join pg_attribute a on attrelid = conrelid and a.attnum = key.attnum
             where conrelid = ? and contype = 'p' order by place
            """;

    private final Database database;
    private final JdbcLedger ledger;

    public PostgresWarehouse(Endpoint endpoint, int channels) {
        String tag = SESSION_TAG + UUID.randomUUID();
        // Publishing takes two sessions a channel, and the run's lock has its own.
        this.database = Database.open(
                endpoint, PostgresDialect.INSTANCE, 2 * channels + 2, "set application_name = '" + tag + "'");
        this.ledger = new JdbcLedger(database, new PostgresLedger(), tag);
    }

    @Override
    public Ledger ledger() {
        return ledger;
    }

    @Override
    public void createSchema(String schema) {
        ledger.exclusively(session -> PostgresLedger.createSchema(session, schema));
    }

    @Override
    public Optional<TableSchema> describe(TablePath path) {
        record Relation(long oid, String kind, @Nullable String comment) {}
        return database.call(session -> session.first(
                        "select c.oid, relkind, obj_description(c.oid, 'pg_class') from pg_class c"
                                + " join pg_namespace n on n.oid = relnamespace where nspname = ?::name and relname = ?::name",
                        row -> new Relation(row.getLong(1), row.getString(2), row.getString(3)),
                        path.schema(),
                        path.name())
                .map(relation -> {
                    if (!relation.kind().matches("[rp]")) {
                        throw LandfallException.usage(path + " is in the target already, and is not a table."
                                + " Choose another name with --target-table or --name.");
                    }
                    return new TableSchema(
                            path,
                            session.query(COLUMNS, PostgresWarehouse::column, relation.oid()),
                            session.texts(KEY, relation.oid()),
                            relation.comment());
                }));
    }

    private static Column column(ResultSet row) throws SQLException {
        DataType type = row.getBoolean(3) ? DataType.of(TypeKind.TEXT) : PostgresTypes.parse(row.getString(2));
        return new Column(
                row.getString(1), type, row.getString(4), row.getBoolean(5), row.getString(6), row.getString(7));
    }

    @Override
    public DataType storedType(DataType type) {
        return PostgresTypes.parse(PostgresTypes.spell(type));
    }

    @Override
    public Optional<DataType> commonType(DataType current, DataType incoming) {
        if (current.nativeName().endsWith("[]") && incoming.nativeName().endsWith("[]") && !current.equals(incoming)) {
            return commonType(element(current), element(incoming))
                    .map(element -> DataType.nativeType(PostgresTypes.spell(element) + "[]"));
        }
        return Widening.common(current, incoming).or(() -> {
            DataType anyBits = DataType.nativeType("bit varying");
            return Stream.of(current, incoming)
                            .allMatch(type -> type.kind() == TypeKind.BITS
                                    || type.nativeName().startsWith("bit varying"))
                    ? Optional.of(anyBits)
                    : Optional.empty();
        });
    }

    private static DataType element(DataType array) {
        return PostgresTypes.parse(array.nativeName().replace("[]", ""));
    }

    @Override
    public TargetTable table(TableDesign design) {
        return new PostgresTable(database, ledger, design);
    }

    @Override
    public void discard(long loadId) {
        database.call(session -> session.execute("drop table if exists " + Stage.name(loadId)));
    }

    @Override
    public void close() {
        database.close();
    }
}
