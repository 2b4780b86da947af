package dev.landfall.jdbc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.jdbc.connection.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a MySQL or MariaDB database says of itself. Each look-up names its table, so the server opens no other. */
public final class MySqlCatalog {
    /** How the names of the ledger's tables start. A source does not list them. */
    public static final String LEDGER_PREFIX = "_landfall_";

    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    private static final String COLUMNS = """
            select column_name, column_type, is_nullable, column_default, column_comment, character_set_name, collation_name%s
            from information_schema.columns c %s where c.table_schema = database() and c.table_name = ? order by ordinal_position
            """;

    /** A LIMIT keeps a joined query apart, so that the server runs it as it would run it alone. */
    private static final String DESCRIPTION = COLUMNS.formatted(", table_type, table_comment", """
            join (select table_type, table_comment from information_schema.tables
              where table_schema = database() and table_name = ? limit 1) t on true""");

    /** Every TiDB gives this as its server_uuid, and so can be told from another only by its address. */
    private static final String NO_UUID = "00000000-0000-0000-0000-000000000000";

    private final Session session;

    private record Described(MySqlColumn column, String tableType, String tableComment) {}

    private record IndexPart(
            String index, boolean unique, @Nullable String column, boolean prefix, boolean ordered) {}

    public MySqlCatalog(Session session) {
        this.session = session;
    }

    /** MariaDB has no lasting id: its server_uid follows the port and the network card. */
    public String identity() {
        String identity = session.texts(
                        isMariadb()
                                ? "select concat('mariadb:', @@hostname, ':', @@datadir, ':', database())"
                                : "select concat('mysql:', @@server_uuid, ':', database())")
                .get(0);
        return identity.replace(NO_UUID, session.database().address().hostAndPort());
    }

    /** The columns that {@code SELECT *} gives, if the table has others too. */
    public Optional<List<String>> visibleColumns(TablePath path) {
        lock(path, "*");
        Map<String, Boolean> visible = session.map(
                "select column_name, ifnull(lower(extra), '') not like '%invisible%' from information_schema.columns"
                        + " where table_schema = database() and table_name = ? order by ordinal_position",
                row -> row.getString(1), row -> row.getBoolean(2), path.name());
        return visible.containsValue(false)
                ? Optional.of(visible.keySet().stream().filter(visible::get).toList())
                : Optional.empty();
    }

    public List<SourceTable> tables() {
        return session
                .query(
                        "show full tables where table_type not in ('SEQUENCE', 'TEMPORARY')",
                        row -> new SourceTable(
                                new TablePath("", row.getString(1)),
                                row.getString(2).endsWith("VIEW") ? SourceTable.Kind.VIEW : SourceTable.Kind.TABLE))
                .stream()
                .filter(table -> !table.path().name().startsWith(LEDGER_PREFIX))
                .sorted(Comparator.comparing(SourceTable::path))
                .toList();
    }

    /** The server lists only the tables that a login has rights on, and tells only a login with all that one is absent. */
    public boolean mayHideTables() {
        try {
            session.execute("select 1 from " + LEDGER_PREFIX + "absent limit 0");
            return false;
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.USAGE) {
                throw e;
            }
            return isDenied(e);
        }
    }

    /** The statement that gives this login a privilege on a table, or on all of them for {@code *}. */
    public String grant(String privilege, String quotedTable) {
        return "GRANT %s ON %s.%s TO %s"
                .formatted(
                        privilege,
                        SQL.quote(session.database().address().database()),
                        quotedTable,
                        session.database().account());
    }

    /** Describes a table. In a transaction, the table then stays as it is until that ends. */
    public MySqlTable describe(TablePath path) {
        return describe(path, Selection.ALL);
    }

    /** Describes as much of a table as a selection needs. */
    public MySqlTable describe(TablePath path, Selection selection) {
        lock(path, selection.columns().isEmpty() ? "*" : "1");
        List<Described> described = session.query(
                DESCRIPTION,
                row -> new Described(column(row), row.getString(8), requireNonNullElse(row.getString(9), "")),
                path.name(),
                path.name());
        if (described.isEmpty()) {
            throw LandfallException.retryable(path + " was dropped while it was being described.");
        }
        List<MySqlColumn> found = described.stream().map(Described::column).toList();
        Described about = described.get(0);
        boolean view = about.tableType().endsWith("VIEW");

        List<IndexPart> key =
                view ? List.of() : key(path, found, about.tableType().equals("SYSTEM VERSIONED"));
        TableSchema schema = selection.narrow(new TableSchema(
                path,
                found.stream().map(MySqlColumn::model).toList(),
                key.stream().map(part -> requireNonNull(part.column())).toList(),
                view || about.tableComment().isEmpty() ? null : about.tableComment()));
        Set<String> names = Set.copyOf(schema.columnNames());
        List<MySqlColumn> kept =
                found.stream().filter(column -> names.contains(column.name())).toList();
        List<MySqlColumn> columns = view ? kept : withJson(path, kept);
        return new MySqlTable(
                schema.withColumns(columns.stream().map(MySqlColumn::model).toList()),
                columns,
                view,
                !key.isEmpty() && key.get(0).index().equals("PRIMARY"),
                key.stream().allMatch(part -> part.ordered() && !part.prefix()));
    }

    /** The columns on which this login has rights. Nobody can alter them from now until the session's transaction ends. */
    public List<MySqlColumn> lockGrantedColumns(TablePath path) {
        String locking = "left join (select 1 as locked from " + SQL.quote(path) + " limit 0) t on true";
        return asReader(path, () -> session.query(COLUMNS.formatted("", locking), MySqlCatalog::column, path.name()));
    }

    /** The catalog leaves out the columns that a login has no rights on, but the star refuses to. */
    private void lock(TablePath path, String values) {
        asReader(path, () -> session.execute("select " + values + " from " + SQL.quote(path) + " limit 0"));
    }

    private <T> T asReader(TablePath path, Supplier<T> query) {
        try {
            return query.get();
        } catch (LandfallException e) {
            throw isDenied(e)
                    ? LandfallException.usage("This login may not read all of %s. On the source, run: %s;"
                            .formatted(path, grant("SELECT", SQL.quote(path))))
                    : e;
        }
    }

    private static boolean isDenied(LandfallException failure) {
        return MySqlGrants.COMMAND_DENIED.contains(MySqlDialect.errorCode(failure));
    }

    private static MySqlColumn column(ResultSet row) throws SQLException {
        String declared = row.getString(2);
        String defaultValue = row.getString(4);
        String comment = row.getString(5);
        return new MySqlColumn(
                new Column(
                        row.getString(1),
                        MySqlTypes.parse(declared),
                        declared,
                        row.getString(3).equals("YES"),
                        "NULL".equals(defaultValue) ? null : defaultValue,
                        comment == null || comment.isEmpty() ? null : comment),
                MySqlTypes.name(declared),
                requireNonNullElse(row.getString(6), ""),
                requireNonNullElse(row.getString(7), ""));
    }

    /** MariaDB's JSON is a LONGTEXT with a check, which only the table's definition shows to a mere reader. */
    private List<MySqlColumn> withJson(TablePath path, List<MySqlColumn> columns) {
        if (columns.stream().noneMatch(column -> column.typeName().equals("longtext")) || !isMariadb()) {
            return columns;
        }
        String definition = asReader(
                path,
                () -> session.query("show create table " + SQL.quote(path), row -> row.getString(2))
                        .get(0));
        return columns.stream()
                .map(column -> {
                    Column text = column.model();
                    if (!column.typeName().equals("longtext")
                            || !definition.contains(" CHECK (json_valid(" + SQL.quote(text.name()) + "))")) {
                        return column;
                    }
                    Column json = text.readAs(DataType.of(TypeKind.JSON));
                    return new MySqlColumn(json, column.typeName(), column.charset(), column.collation());
                })
                .toList();
    }

    /** The server lists the primary key first. */
    private List<IndexPart> key(TablePath path, List<MySqlColumn> columns, boolean versioned) {
        Set<String> required = columns.stream()
                .filter(column -> !column.model().nullable())
                .map(MySqlColumn::name)
                .collect(Collectors.toSet());
        Map<String, List<IndexPart>> indexes = session
                .query(
                        "show index from " + SQL.quote(path),
                        row -> new IndexPart(
                                row.getString("Key_name"),
                                row.getInt("Non_unique") == 0,
                                row.getString("Column_name"),
                                row.getString("Sub_part") != null,
                                row.getString("Index_type").equals("BTREE")))
                .stream()
                .filter(IndexPart::unique)
                .collect(Collectors.groupingBy(IndexPart::index, LinkedHashMap::new, Collectors.toList()));
        Set<String> rowEnd = versioned ? rowEnd(path) : Set.of();
        return indexes.values().stream()
                .map(parts -> parts.stream()
                        .filter(part -> part.column() == null || !rowEnd.contains(part.column()))
                        .toList())
                .filter(parts -> parts.stream()
                        .allMatch(part -> required.contains(part.column())
                                && (!part.prefix() || part.index().equals("PRIMARY"))))
                .findFirst()
                .orElse(List.of());
    }

    /** Versioning adds the end of a row's life to each unique index. It is the same in all current rows. */
    private Set<String> rowEnd(TablePath path) {
        List<String> declared = session.texts("""
                select column_name from information_schema.columns
                where table_schema = database() and table_name = ? and generation_expression = 'ROW END'""", path.name());
        return declared.isEmpty() ? Set.of("row_end") : Set.copyOf(declared);
    }

    private boolean isMariadb() {
        try {
            return MySqlDialect.isMariadb(session.connection());
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }
}
