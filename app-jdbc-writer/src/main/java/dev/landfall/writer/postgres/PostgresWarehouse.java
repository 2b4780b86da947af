package dev.landfall.writer.postgres;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.PostgresTypes;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.Policies;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.jdbc.JdbcLedger;
import dev.landfall.ledger.postgres.PostgresLedger;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.Warehouse;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database as a target. It describes tables, chooses their types, holds the ledger, and creates the load
 * of each table.
 */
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

    private static final String NAMED_TABLE =
            " from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = ?::name and relname = ?::name and relkind in ('r', 'p')";

    private final Database database;
    private final JdbcLedger ledger;

    public PostgresWarehouse(Endpoint endpoint, int channels) {
        String tag = SESSION_TAG + UUID.randomUUID();
        // Publishing takes two sessions a channel, and the run's lock has its own.
        this.database = Database.open(
                endpoint, PostgresDialect.INSTANCE, 2 * channels + 2, "set application_name = '" + tag + "'");
        this.ledger = new JdbcLedger(database, new PostgresLedger(Rebinding::run), tag);
    }

    @Override
    public String identity() {
        return database.call(session -> new PostgresCatalog(session).identity());
    }

    @Override
    public Database database() {
        return database;
    }

    @Override
    public String defaultSchema() {
        return "ods";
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
                        throw TableDesign.notATable(path);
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
    public boolean mayHaveRows(TablePath path) {
        String table = PostgresDialect.INSTANCE.quote(path);
        return database.call(session -> (session.test("select row_security_active(?::regclass)", table)
                        && !Policies.of(session, path).passAll(Policies.Command.SELECT))
                || session.test("select exists (select from " + table + ")"));
    }

    @Override
    public boolean exists(TablePath path) {
        return database.call(
                session -> session.test("select exists (select" + NAMED_TABLE + ")", path.schema(), path.name()));
    }

    @Override
    public OptionalLong countRows(TablePath path, long limit) {
        try (Session session = database.session()) {
            session.begin();
            // Asking first keeps a refusal out of the server's log.
            boolean visible = session.first(
                            "select has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select') and not row_security_active(c.oid),"
                                    + " set_config('lock_timeout', '1s', true)" + NAMED_TABLE,
                            row -> row.getBoolean(1),
                            path.schema(),
                            path.name())
                    .orElse(false);
            try {
                return visible
                        ? OptionalLong.of(session.number("select count(*) from (select from "
                                + PostgresDialect.INSTANCE.quote(path) + " limit " + limit + ") counted"))
                        : OptionalLong.empty();
            } catch (LandfallException lockedOrDropped) {
                return OptionalLong.empty();
            }
        }
    }

    @Override
    public List<String> boundViews(TablePath path, @Nullable String column) {
        return database.call(session ->
                Views.namesReading(session, path, Stream.ofNullable(column).toList()));
    }

    @Override
    public List<String> generatedColumns(TablePath path) {
        return database.call(session -> session.texts(
                "select attname from pg_attribute where attrelid = ?::regclass and attgenerated <> '' and not attisdropped",
                PostgresDialect.INSTANCE.quote(path)));
    }

    /** The plan of a cast spells its type as the catalog does, bounds included, and needs no privilege. */
    @Override
    public Column withType(Column column, String spelling) {
        if (!spelling.matches("[A-Za-z][\\w ]*(\\( *\\d+ *(, *\\d+ *)?\\))?[A-Za-z ]*(\\[])?")) {
            throw LandfallException.usage(spelling + " is not the name of a built-in type.");
        }
        List<String> lines = database.call(
                session -> session.texts("explain (verbose, costs off) select cast(null as " + spelling + ")"));
        String plan = String.join("\n", lines);
        return column.withType(PostgresTypes.parse(plan.substring(plan.indexOf("NULL::") + "NULL::".length())
                .lines()
                .findFirst()
                .orElse("")));
    }

    @Override
    public TableSchema storedSchema(TableSchema model) {
        return model.withColumns(model.columns().stream()
                .map(column -> column.withType(stored(column.type())))
                .toList());
    }

    private static DataType stored(DataType type) {
        return PostgresTypes.parse(PostgresTypes.spell(type));
    }

    @Override
    public Optional<DataType> commonType(Column current, Column incoming) {
        return commonType(current.type(), incoming.type())
                .map(common -> common.equals(current.type()) ? common : stored(common));
    }

    private static Optional<DataType> commonType(DataType current, DataType incoming) {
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
    public List<String> alter(TablePath path, SchemaChange change) {
        List<String> statements = new ArrayList<>(PostgresDdl.alter(path, List.of(change)));
        if (change instanceof SchemaChange.ChangeKey key) {
            database.call(session -> Alteration.dropKey(session, path)).ifPresent(drop -> statements.add(0, drop));
            statements.addAll(addKey(path, key.to()));
        }
        return statements;
    }

    @Override
    public List<String> rename(TablePath from, TablePath to) {
        return PostgresDdl.rename(from, to);
    }

    private static List<String> addKey(TablePath path, List<String> key) {
        return key.isEmpty() ? List.of() : List.of(PostgresDdl.addKey(path, PostgresDdl.keyName(path), key));
    }

    @Override
    public LedgerLoad newLoad(LoadSpec spec) {
        TableDesign design = new TableDesign(spec);

        TablePath path = design.path();
        List<String> statements = new ArrayList<>();
        if (design.current() == null) {
            statements.addAll(PostgresDdl.create(path, design.filled()));
            statements.addAll(addKey(path, design.written().key()));
        }
        design.changes().forEach(change -> statements.addAll(alter(path, change)));
        return new PostgresTargetTable(database, ledger, design, statements);
    }

    @Override
    public void abort(CommitId id) {
        long loadId = id.number();
        database.call(session -> session.execute("drop table if exists " + StagingTable.name(loadId)));
    }

    @Override
    public void close() {
        database.close();
    }
}
