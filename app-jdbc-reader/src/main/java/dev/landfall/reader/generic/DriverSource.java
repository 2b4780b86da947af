package dev.landfall.reader.generic;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.jdbc.generic.DriverLogin;
import dev.landfall.jdbc.generic.DriverTable;
import dev.landfall.jdbc.generic.Location;
import dev.landfall.jdbc.generic.OptionalFeature;
import dev.landfall.jdbc.generic.Quotes;
import dev.landfall.jdbc.generic.StandardCatalog;
import dev.landfall.jdbc.query.QueryColumns;
import dev.landfall.jdbc.query.UserSql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A database behind a user's driver. Each table is read by one query, as of its own moment. */
public final class DriverSource implements Source {
    private final DriverLogin login;
    private final Location location;
    private final Map<TablePath, StandardCatalog.Listed> listed = new ConcurrentHashMap<>();

    /** An embedded database shuts down with its last connection, so one stays open, idle. */
    private final Connection keeper;

    public DriverSource(Endpoint endpoint, List<Path> jars) {
        this.login = new DriverLogin(endpoint, jars);
        this.keeper = login.connect();
        try {
            this.location = login.call(connection -> login.product().locate(connection, endpoint.url()));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public String name() {
        return location.name();
    }

    @Override
    public String identity() {
        return location.identity();
    }

    @Override
    public List<SourceTable> tables() {
        List<StandardCatalog.Listed> found = login.call(connection -> new StandardCatalog(connection).tables());
        found.forEach(entry -> listed.put(entry.table().path(), entry));
        return found.stream().map(StandardCatalog.Listed::table).toList();
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        if (!listed.containsKey(table.path())) {
            tables();
        }
        StandardCatalog.Listed entry = listed.get(table.path());
        if (entry == null) {
            throw LandfallException.usage("The source has no table " + table.path() + ".");
        }
        DriverTable described =
                login.call(connection -> login.product().describe(connection, entry.schema(), table.path()));
        if (!selection.expressions().isEmpty()) {
            return query(table.path(), selection.query(described.from() + ".*", described.from()), selection);
        }
        return DriverScan.of(login, described, table.kind() == SourceTable.Kind.TABLE, selection);
    }

    @Override
    public Scan query(TablePath name, String query, Selection selection) {
        String select = UserSql.STANDARD.select(query);
        DriverTable described =
                QueryColumns.describing(() -> login.call(connection -> describe(connection, name, select)));
        return DriverScan.of(login, described, false, selection);
    }

    private DriverTable describe(Connection connection, TablePath name, String select) throws SQLException {
        // Oracle takes no AS here.
        String from = "(" + select + ") " + Quotes.of(connection).name(name.name());
        try (PreparedStatement statement = connection.prepareStatement(select)) {
            OptionalFeature.attempt(() -> statement.setMaxRows(1));
            // An error in the query comes again when it is run.
            ResultSetMetaData result = OptionalFeature.attempt(statement::getMetaData) ? statement.getMetaData() : null;
            if (result == null) {
                result = statement.executeQuery().getMetaData();
            }
            QueryColumns.requireNames(QueryColumns.labels(result), select);
            List<Column> columns = login.product().columns(connection, result, from);
            return new DriverTable(new TableSchema(name, columns, List.of(), null), from, select);
        }
    }

    @Override
    public void close() {
        DriverLogin.close(keeper);
    }
}
