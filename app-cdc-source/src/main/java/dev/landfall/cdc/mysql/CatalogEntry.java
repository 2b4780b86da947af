package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlTypes;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What the catalog says of a table now. Unlike a full description, it takes two small queries that need only SELECT.
 *
 * @param columns none if the table is gone
 * @param created the catalog's time of its creation, which is another once it has been rebuilt or replaced
 */
record CatalogEntry(List<Definition> columns, String created) {
    private static final int NO_SUCH_TABLE = 1146;

    /** Gives nothing if the server does not tell, as while the table is being altered or after its grant was revoked. */
    static Optional<CatalogEntry> read(Session session, TablePath table) {
        try {
            List<Definition> columns = session.query(
                    "select column_name, column_type, character_set_name from information_schema.columns where table_schema = database() and table_name = ? order by ordinal_position",
                    row -> new Definition(
                            new Column(
                                    row.getString(1),
                                    MySqlTypes.parse(row.getString(2)),
                                    row.getString(2),
                                    true,
                                    null,
                                    null),
                            requireNonNullElse(row.getString(3), ""),
                            false,
                            null),
                    table.name());
            Optional<String> created = created(session, table);
            if (columns.isEmpty() || created.isEmpty()) {
                // Only an error tells a table that is gone from one that the catalog has passed over.
                session.execute("select 1 from " + MySqlDialect.INSTANCE.quote(table) + " limit 0");
                return Optional.empty();
            }
            return created.map(time -> new CatalogEntry(columns, time));
        } catch (LandfallException e) {
            int code = MySqlDialect.errorCode(e);
            if (e.kind() == LandfallException.Kind.TRANSIENT && code != Catalog.LOCK_WAIT_TIMEOUT) {
                throw e;
            }
            return code == NO_SUCH_TABLE ? Optional.of(new CatalogEntry(List.of(), "")) : Optional.empty();
        }
    }

    static Optional<String> created(Session session, TablePath table) {
        return session
                .query(
                        "select cast(create_time as char) from information_schema.tables where table_schema = database() and table_name = ?",
                        row -> Optional.ofNullable(row.getString(1)),
                        table.name())
                .stream()
                .flatMap(Optional::stream)
                .findFirst();
    }

    boolean isGone() {
        return columns.isEmpty();
    }

    List<String> columnNames() {
        return columns.stream().map(each -> each.column().name()).toList();
    }

    boolean hasColumnsOf(MySqlLogSchema logSchema) {
        return columnNames().equals(logSchema.schema().columnNames())
                && IntStream.range(0, columns.size()).allMatch(i -> hasTypeOf(logSchema, i));
    }

    /** False if the log schema does not say when its table was created. */
    boolean isOtherTableThan(MySqlLogSchema logSchema) {
        return logSchema.created() != null && !created.equals(logSchema.created());
    }

    /**
     * Whether a row of this table would get a wrong value if it were read by the log schema, which has as many columns.
     */
    boolean isMisreadBy(MySqlLogSchema logSchema) {
        List<String> names = columnNames();
        return IntStream.range(0, columns.size()).anyMatch(i -> {
            Column known = logSchema.schema().columns().get(i);
            return names.get(i).equals(known.name())
                    ? !hasTypeOf(logSchema, i)
                            && !columns.get(i)
                                    .keepsValuesOf(known, logSchema.charsets().get(i))
                    : names.contains(known.name());
        });
    }

    private boolean hasTypeOf(MySqlLogSchema logSchema, int place) {
        Definition column = columns.get(place);
        return column.column()
                        .declaredType()
                        .equals(logSchema.schema().columns().get(place).declaredType())
                && column.charset().equals(logSchema.charsets().get(place));
    }
}
