package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.writer.TableDesign;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Models as MySQL's DDL. */
record MySqlDdl(StoredTypes types) {
    static final int COLUMN_COMMENT = 1024;
    static final int TABLE_COMMENT = 2048;

    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    /** Creates the table of a design under a name. */
    String create(TablePath path, TableDesign design) {
        TableSchema model = design.written();
        List<String> parts = new ArrayList<>();
        model.columns().forEach(column -> parts.add(define(column)));
        ControlColumns.ALL.forEach(control -> parts.add(define(types.typed(control, types.nearest(control.type())))));
        if (!model.key().isEmpty()) {
            parts.add("PRIMARY KEY " + index(model, model.key()));
        } else if (types.server().needsPrimaryKeys()) {
            parts.add(RowId.DEFINITION);
        }
        String comment = model.comment();
        return "CREATE TABLE " + SQL.quote(path) + " (\n  " + String.join(",\n  ", parts) + "\n) "
                + types.server().tableOptions() + (comment == null ? "" : comment(comment, TABLE_COMMENT));
    }

    static String define(Column column) {
        String comment = column.comment();
        return SQL.quote(column.name()) + " " + column.declaredType() + (column.nullable() ? " NULL" : " NOT NULL")
                + (comment == null ? "" : comment(comment, COLUMN_COMMENT));
    }

    /** An index's columns in parentheses, with a prefix of any that is too long. */
    static String index(TableSchema table, List<String> key) {
        Map<String, SqlType> spelt = new LinkedHashMap<>();
        table.columns().forEach(column -> spelt.put(column.name(), SqlType.of(column)));
        Map<String, Long> prefixes = SizeLimits.prefixes(spelt, key);
        return key.stream()
                .map(column ->
                        SQL.quote(column) + (prefixes.containsKey(column) ? "(" + prefixes.get(column) + ")" : ""))
                .collect(joining(", ", "(", ")"));
    }

    /** The catalog holds so many characters, and none beyond the basic plane. */
    static String comment(String text, int limit) {
        String plain = text.replaceAll("[^\\x{1}-\\x{FFFF}]", "\uFFFD");
        return " COMMENT " + SQL.literal(plain.length() > limit ? plain.substring(0, limit - 3) + "..." : plain);
    }

    /** Fails on a name that the server would refuse, or take for another. */
    static void checkNames(TableSchema model) {
        TablePath path = model.path();
        checkName(path.schema(), "The database of " + path, "--target-schema");
        checkName(path.name(), "The table " + path, "--map-table or --target-table");
        Map<String, String> seen = new HashMap<>();
        for (String column : model.columnNames()) {
            checkName(column, "The column \"" + column + "\" of " + path, "--map-column");
            String twin = seen.put(column.toLowerCase(Locale.ROOT), column);
            if (twin != null) {
                throw LandfallException.usage(
                        "The columns %s and %s of %s differ only in case, which the target ignores. Rename one with --map-column."
                                .formatted(twin, column, path));
            }
        }
    }

    static void checkName(String name, String what, String remedy) {
        if (!name.matches("[\\x{1}-\\x{FFFF}]{1,64}(?<!\\s)")) {
            throw LandfallException.usage(what + " cannot have that name in the target, where a name has at most 64"
                    + " characters, no emoji and no space at its end. Choose another with " + remedy + ".");
        }
    }
}
