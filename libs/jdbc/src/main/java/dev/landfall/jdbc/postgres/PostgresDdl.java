package dev.landfall.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.PostgresTypes;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models and their changes as PostgreSQL's DDL. */
public final class PostgresDdl {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    private PostgresDdl() {}

    /** Creates the table with its comments, but not yet its key. */
    public static List<String> create(TablePath path, TableSchema model) {
        List<String> statements = new ArrayList<>();
        statements.add(model.columns().stream()
                .map(column -> "  " + define(column))
                .collect(joining(",\n", "CREATE TABLE " + SQL.quote(path) + " (\n", "\n)")));
        if (model.comment() != null) {
            statements.add(comment(path, null, model.comment()));
        }
        for (Column column : model.columns()) {
            if (column.comment() != null) {
                statements.add(comment(path, column.name(), column.comment()));
            }
        }
        return statements;
    }

    /** Everything but adding a new key, which is quicker once the rows are in. */
    public static List<String> alter(TablePath path, List<SchemaChange> changes) {
        String alter = "ALTER TABLE " + SQL.quote(path) + " ";
        List<String> statements = new ArrayList<>();
        for (SchemaChange change : changes) {
            if (change instanceof SchemaChange.AddColumn add) {
                Column column = add.column();
                statements.add(alter + "ADD COLUMN " + define(column.withNullable(true)));
                if (column.comment() != null) {
                    statements.add(comment(path, column.name(), column.comment()));
                }
            } else if (change instanceof SchemaChange.WidenColumn widen) {
                String column = SQL.quote(widen.column());
                String type = PostgresTypes.spell(widen.to());
                // Only a column that has no values leaves text, but PostgreSQL asks for a cast all the same.
                boolean leavesText =
                        widen.from().kind().isText() && !widen.to().kind().isText();
                statements.add(alter + "ALTER COLUMN " + column + " TYPE " + type
                        + (leavesText ? " USING " + column + "::" + type : ""));
            } else if (change instanceof SchemaChange.ChangeKey key) {
                key.from().stream()
                        .filter(column -> !key.to().contains(column))
                        .forEach(column ->
                                statements.add(alter + "ALTER COLUMN " + SQL.quote(column) + " DROP NOT NULL"));
            } else if (change instanceof SchemaChange.SetComment set) {
                statements.add(comment(path, set.column(), set.comment()));
            }
        }
        return statements;
    }

    public static String addKey(TablePath path, String name, List<String> key) {
        return "ALTER TABLE " + SQL.quote(path) + " ADD CONSTRAINT " + SQL.quote(name) + " PRIMARY KEY ("
                + SQL.quoteAll(key) + ")";
    }

    /** The key's index goes along, or a new table of the old name could not have one. */
    public static List<String> rename(TablePath from, TablePath to) {
        if (!from.schema().equals(to.schema())) {
            // Either schema may have a table of the other name.
            TablePath leaving = new TablePath(from.schema(), OdsNames.suffixed(from.name(), "on its way to " + to));
            return Stream.of(
                            rename(from, leaving),
                            List.of("ALTER TABLE " + SQL.quote(leaving) + " SET SCHEMA " + SQL.quote(to.schema())),
                            rename(new TablePath(to.schema(), leaving.name()), to))
                    .flatMap(List::stream)
                    .toList();
        }
        return List.of(
                "ALTER TABLE " + SQL.quote(from) + " RENAME TO " + SQL.quote(to.name()),
                "ALTER INDEX IF EXISTS " + SQL.quote(new TablePath(from.schema(), keyName(from))) + " RENAME TO "
                        + SQL.quote(keyName(to)));
    }

    public static String dropKey(TablePath path, String name) {
        return "ALTER TABLE " + SQL.quote(path) + " DROP CONSTRAINT " + SQL.quote(name);
    }

    /** Tables and indexes share their names, so a key's name must be one that no source table will want. */
    public static String keyName(TablePath table) {
        return OdsNames.suffixed(table.name() + "_pkey", "key of " + table.name());
    }

    public static String comment(TablePath path, @Nullable String column, String text) {
        String on = column == null ? "TABLE " + SQL.quote(path) : "COLUMN " + SQL.quote(path) + "." + SQL.quote(column);
        return "COMMENT ON " + on + " IS " + SQL.literal(text.replace("\0", "\\0"));
    }

    private static String define(Column column) {
        return SQL.quote(column.name()) + " " + PostgresTypes.spell(column.type())
                + (column.nullable() ? "" : " NOT NULL");
    }
}
