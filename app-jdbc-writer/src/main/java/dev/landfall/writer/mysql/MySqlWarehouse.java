package dev.landfall.writer.mysql;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlCatalog;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.ledger.jdbc.JdbcLedger;
import dev.landfall.ledger.mysql.MySqlLedger;
import dev.landfall.ledger.mysql.RecoverableDdl;
import dev.landfall.ledger.mysql.WorkTables;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.Warehouse;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * A MySQL or MariaDB database as a target. It describes tables, chooses their types, holds the ledger, and creates the
 * load of each table. Its schemas are the server's databases.
 */
public final class MySqlWarehouse implements Warehouse {
    private final Database database;
    private final MySqlLedger dialect;
    private final JdbcLedger ledger;
    private final StoredTypes types;

    public MySqlWarehouse(Endpoint endpoint, int channels) {
        String tag = "landfall " + UUID.randomUUID().toString().replace("-", "");
        // Publishing takes two sessions a channel, and the run's lock has its own.
        this.database = Database.open(endpoint, MySqlDialect.LOADING, 2 * channels + 2, MySqlLedger.tagSession(tag));
        this.dialect = new MySqlLedger(database.address().database());
        this.ledger = new JdbcLedger(database, dialect, tag);
        try {
            this.types = new StoredTypes(database.call(MySqlServer::of));
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    @Override
    public String identity() {
        return database.call(session -> new MySqlCatalog(session).identity());
    }

    @Override
    public Database database() {
        return database;
    }

    @Override
    public JdbcLedger ledger() {
        return ledger;
    }

    MySqlLedger ledgerDialect() {
        return dialect;
    }

    WorkTables workTables() {
        return new WorkTables(dialect);
    }

    StoredTypes types() {
        return types;
    }

    @Override
    public String defaultSchema() {
        return database.address().database();
    }

    /** IF NOT EXISTS alone would ask for the privilege even when it is there. */
    @Override
    public void createSchema(String schema) {
        MySqlDdl.checkName(schema, "The database " + schema, "--target-schema");
        try (Session session = database.session()) {
            if (!session.test("select count(*) from information_schema.schemata where schema_name = ?", schema)) {
                session.execute("create database if not exists " + MySqlDialect.INSTANCE.quote(schema)
                        + " character set utf8mb4");
            }
        }
    }

    private Optional<ExistingTable> find(TablePath path) {
        MySqlDdl.checkName(path.name(), "The table " + path, "--map-table or --target-table");
        return database.call(session -> ExistingTable.find(session, path, types));
    }

    private ExistingTable require(TablePath path) {
        return find(path).orElseThrow(() -> LandfallException.retryable(path + " was dropped during the run."));
    }

    @Override
    public Optional<TableSchema> describe(TablePath path) {
        return find(path).map(ExistingTable::schema);
    }

    @Override
    public boolean mayHaveRows(TablePath path) {
        return database.call(
                session -> session.test("select exists (select 1 from " + MySqlDialect.INSTANCE.quote(path) + ")"));
    }

    @Override
    public boolean exists(TablePath path) {
        return database.call(session -> TableDefinition.exists(session, path));
    }

    @Override
    public OptionalLong countRows(TablePath path, long limit) {
        try (Session session = database.session()) {
            session.execute("set lock_wait_timeout = 1");
            try {
                return OptionalLong.of(session.number("select count(*) from (select 1 from "
                        + MySqlDialect.INSTANCE.quote(path) + " limit " + limit + ") counted"));
            } catch (LandfallException missingLockedOrDenied) {
                return OptionalLong.empty();
            } finally {
                session.execute("set lock_wait_timeout = " + MySqlDialect.LOCK_WAIT_SECONDS);
            }
        }
    }

    /** The catalog gives such a view its error as a comment, which takes no SHOW VIEW to read. */
    @Override
    public List<String> brokenViews() {
        String names = "select concat(table_schema, '.', table_name) from information_schema.tables where ";
        return database.call(session -> {
            List<String> views = session.texts(
                    names
                            + "table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys') and table_type = 'VIEW'");
            // MariaDB finds the error only when asked for statistics, for which it opens each table unless the names
            // are given.
            return views.isEmpty()
                    ? views
                    : session.texts(
                            names + "concat(table_schema, '.', table_name) in ("
                                    + String.join(", ", Collections.nCopies(views.size(), "?"))
                                    + ") and table_type = 'VIEW' and coalesce(table_rows, 0) = 0 and table_comment <> 'VIEW' order by 1",
                            views.toArray());
        });
    }

    @Override
    public List<String> generatedColumns(TablePath path) {
        return require(path).generated();
    }

    @Override
    public List<String> invisibleColumns(TablePath path) {
        return require(path).invisible();
    }

    @Override
    public Column withType(Column column, String spelling) {
        return column.withType(types.parse(spelling));
    }

    @Override
    public TableSchema storedSchema(TableSchema model) {
        return types.stored(model);
    }

    @Override
    public DataType typeOf(Column stored) {
        return types.spelt(SqlType.of(stored));
    }

    @Override
    public Optional<DataType> commonType(Column current, Column incoming) {
        return new CommonTypes(types).of(current, incoming);
    }

    @Override
    public List<String> alter(TablePath path, SchemaChange change) {
        return new Alteration(require(path), List.of(change), types.server())
                .whole(path).stream().toList();
    }

    @Override
    public List<String> rename(TablePath from, TablePath to) {
        return List.of("RENAME TABLE " + MySqlDialect.INSTANCE.quote(from) + " TO " + MySqlDialect.INSTANCE.quote(to));
    }

    @Override
    public LedgerLoad newLoad(LoadSpec spec) {
        TableDesign design = new TableDesign(spec);
        MySqlDdl.checkNames(design.written());
        PreSql.check(design);
        return new MySqlTargetTable(this, design, design.current() == null ? null : require(design.path()));
    }

    @Override
    public void abort(CommitId id) {
        long loadId = id.number();
        try (Session session = database.session()) {
            new RecoverableDdl(session, dialect).settle(loadId);
            workTables().drop(session, loadId);
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
