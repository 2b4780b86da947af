package dev.landfall.jdbc.postgres;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.query.QueryColumns;
import dev.landfall.jdbc.query.UserSql;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/** A user's SELECT, which is read like a view of that name. */
public record PostgresQuery(TablePath name, String select) {
    /** A result's column, as the server announces it. */
    public record Attribute(String name, long type, int modifier) {}

    public static PostgresQuery of(TablePath name, String typed) {
        return new PostgresQuery(name, UserSql.POSTGRES.select(typed));
    }

    /** The SQL that follows FROM. */
    public String from() {
        return "(" + select + ") as " + PostgresDialect.INSTANCE.quote(name.name());
    }

    public PostgresTable describe(Session session, List<Attribute> attributes) {
        QueryColumns.requireNames(attributes.stream().map(Attribute::name).toList(), "");
        List<PostgresColumn> columns = new PostgresCatalog(session).columns(attributes);
        TableSchema schema = new TableSchema(
                name, columns.stream().map(PostgresColumn::model).toList(), List.of(), null);
        return new PostgresTable(0, PostgresTable.Storage.NONE, schema, columns, false, false);
    }

    /**
     * Reads no row, and locks what the query reads until the transaction ends. It goes beneath JDBC's metadata, which
     * hides a type's modifier.
     */
    public List<Attribute> attributes(Session session) {
        List<Attribute> attributes = new ArrayList<>();
        ResultHandlerBase handler = new ResultHandlerBase() {
            @Override
            public void handleWarning(SQLWarning warning) {
                // A notice says nothing of the columns.
            }

            @Override
            public void handleResultRows(Query query, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
                for (Field field : fields) {
                    attributes.add(new Attribute(
                            field.getColumnLabel(), Integer.toUnsignedLong(field.getOID()), field.getMod()));
                }
            }
        };
        try {
            QueryExecutor executor =
                    session.connection().unwrap(BaseConnection.class).getQueryExecutor();
            executor.execute(
                    executor.createSimpleQuery("select * from " + from() + " limit 0"),
                    null,
                    handler,
                    0,
                    0,
                    QueryExecutor.QUERY_ONESHOT);
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
        return attributes;
    }
}
