package dev.landfall.cdc.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the cascades that reach a table. They come from definitions, since the catalog hides them from a mere reader.
 *
 * @param leftOut the table's columns that the target does not have, and so cannot delete by
 */
record ForeignKeys(Server server, Session session, Predicate<String> leftOut) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    List<MySqlLogSchema.Cascade> cascadesInto(Name table, String definition) {
        List<MySqlLogSchema.Cascade> cascades = new ArrayList<>(declared(table, definition));
        Set<Name> seen = new HashSet<>();
        // What cascades into a parent is not logged either, and goes on into its children.
        for (int i = 0; i < cascades.size(); i++) {
            Name parent = cascades.get(i).parent();
            if (seen.add(parent)) {
                declared(parent, definition(parent))
                        .forEach(far -> cascades.add(new MySqlLogSchema.Cascade(
                                far.name(),
                                far.child(),
                                far.columns(),
                                far.parent(),
                                far.parentColumns(),
                                far.onDelete(),
                                far.onUpdate(),
                                false)));
            }
        }
        return cascades;
    }

    private String definition(Name table) {
        try {
            return session.query(
                            "show create table " + SQL.quote(new TablePath(table.database(), table.table())),
                            row -> row.getString(2))
                    .get(0);
        } catch (LandfallException e) {
            int noSuchTable = 1146;
            if (MySqlDialect.errorCode(e) == noSuchTable) {
                return "";
            }
            throw new LandfallException(
                    e.kind(),
                    "Changes to %s cascade into it, so this login must be able to read that too. %s"
                            .formatted(table.table(), e.getMessage()),
                    e);
        }
    }

    private List<MySqlLogSchema.Cascade> declared(Name table, String definition) {
        List<MySqlLogSchema.Cascade> cascades = new ArrayList<>();
        SqlTokens tokens = new SqlTokens(definition, true);
        while (tokens.skipPast("CONSTRAINT")) {
            String name = tokens.next().text();
            if (!tokens.take("FOREIGN", "KEY")) {
                continue;
            }
            List<String> columns = tokens.names();
            tokens.take("REFERENCES");
            Name parent = tokens.table(server, table.database());
            List<String> parentColumns = tokens.names();
            String onDelete = tokens.take("ON", "DELETE") ? rule(tokens) : "";
            String onUpdate = tokens.take("ON", "UPDATE") ? rule(tokens) : "";
            if (!onDelete.isEmpty() || !onUpdate.isEmpty()) {
                cascades.add(new MySqlLogSchema.Cascade(
                        name,
                        table,
                        columns,
                        parent,
                        parentColumns,
                        !onDelete.isEmpty(),
                        !onUpdate.isEmpty(),
                        onDelete.equals("CASCADE") && columns.stream().noneMatch(leftOut)));
            }
        }
        return cascades;
    }

    /** Empty for one that changes no row. */
    private static String rule(SqlTokens tokens) {
        if (tokens.take("RESTRICT") || tokens.take("NO", "ACTION")) {
            return "";
        }
        return tokens.take("CASCADE")
                ? "CASCADE"
                : tokens.next().text() + tokens.next().text();
    }
}
