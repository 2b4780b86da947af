package dev.landfall.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.cli.output.JsonList;
import dev.landfall.cli.output.Terminal;
import dev.landfall.cli.output.TextTable;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.dialect.Dialects;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall query}. */
public final class QueryCommand implements Command {
    private static final Option<String> SQL = Option.text("sql", "SQL", "What to run, in the target's SQL.");
    private static final int FETCHED_ROWS = 100;

    @Override
    public String name() {
        return "query";
    }

    @Override
    public String description() {
        return "Run SQL on the target, in one transaction, and show the result.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(SQL);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(SQL);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        String sql = options.get(SQL)
                .orElseThrow(() -> LandfallException.usage(
                        "Give the SQL to run, in quotes: 'select count(*) from ods.shop_orders'."));
        return Targets.withExisting(options, endpoint -> {
            query(endpoint, sql, options.isOn(SyncOptions.JSON), terminal);
            return 0;
        });
    }

    static void query(Endpoint target, String sql, boolean json, Terminal terminal) {

        Dialect dialect = Dialects.of(target)
                .orElseThrow(() ->
                        LandfallException.usage("Only PostgreSQL, MySQL and MariaDB can be queried, and the target is "
                                + target.scheme() + "://."));
        try (Database database = Database.open(target, dialect, 1)) {
            database.transact(session -> {
                try (Statement statement = session.connection().createStatement()) {
                    statement.setEscapeProcessing(false);
                    statement.setFetchSize(dialect.fetchSize(database.address(), FETCHED_ROWS));
                    for (boolean rows = statement.execute(sql);
                            rows || statement.getLargeUpdateCount() >= 0;
                            rows = statement.getMoreResults()) {
                        if (!rows) {
                            terminal.tell(
                                    "Done: " + Plurals.counted(statement.getLargeUpdateCount(), "row") + " changed.");
                        } else if (json) {
                            printJson(statement.getResultSet(), terminal);
                        } else {
                            printText(statement.getResultSet(), terminal);
                        }
                    }
                } catch (SQLException e) {
                    throw database.failure(e);
                }
            });
        }
    }

    private static void printText(ResultSet rows, Terminal terminal) throws SQLException {
        List<String> columns = columns(rows);
        TextTable table = new TextTable(columns);
        long count = 0;
        while (rows.next()) {
            List<String> values = new ArrayList<>();
            for (int i = 1; i <= columns.size(); i++) {
                values.add(requireNonNullElse(rows.getString(i), TextTable.NULL));
            }
            table.add(values);
            if (++count % FETCHED_ROWS == 0) {
                table.print(terminal);
            }
        }
        table.print(terminal);
        terminal.tell("(" + Plurals.counted(count, "row") + ")");
    }

    /** Values stay text, so that no reader of the JSON rounds one. */
    private static void printJson(ResultSet rows, Terminal terminal) throws SQLException {
        List<String> columns = columns(rows);
        try (JsonList list = new JsonList(terminal, "rows")) {
            while (rows.next()) {
                ObjectNode row = JsonNodeFactory.instance.objectNode();
                for (int i = 1; i <= columns.size(); i++) {
                    String name = columns.get(i - 1);
                    row.put(row.has(name) ? name + "_" + i : name, rows.getString(i));
                }
                list.add(row);
            }
        }
    }

    private static List<String> columns(ResultSet rows) throws SQLException {
        ResultSetMetaData described = rows.getMetaData();
        List<String> names = new ArrayList<>();
        for (int i = 1; i <= described.getColumnCount(); i++) {
            names.add(described.getColumnLabel(i));
        }
        return names;
    }
}
