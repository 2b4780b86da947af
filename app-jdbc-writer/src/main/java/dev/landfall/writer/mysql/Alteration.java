package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes to a table's model as one ALTER TABLE, which happens whole or not at all and copies the table at most once. */
final class Alteration {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final Pattern KEY_ON_PREFIX = Pattern.compile("\\n *PRIMARY KEY \\(.*`\\(\\d+\\)");
    private static final String QUOTED = "'(?:[^'\\\\]++|\\\\.|'')*+'";

    private final ExistingTable table;
    private final Map<String, Long> keyLengths;
    private final String exactCollation;
    private final Map<String, String> added = new LinkedHashMap<>();
    private final Map<String, String> modified = new LinkedHashMap<>();
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final List<String> others = new ArrayList<>();
    private final boolean needsPrimaryKey;
    private boolean changesKey;
    private List<String> newKey = List.of();

    Alteration(ExistingTable table, List<SchemaChange> changes, MySqlServer server) {
        this.table = table;
        this.needsPrimaryKey = server.needsPrimaryKeys();
        this.exactCollation = " CHARACTER SET utf8mb4 COLLATE " + server.exactCollation();
        table.schema().columns().forEach(column -> columns.put(column.name(), column));
        this.keyLengths = keyLengths(table, changes);
        changes.forEach(this::add);
    }

    /** The lengths of the widened columns that would not fit the primary key whole. */
    private static Map<String, Long> keyLengths(ExistingTable table, List<SchemaChange> changes) {
        List<String> key = table.schema().key();
        Map<String, SqlType> types = new LinkedHashMap<>();
        table.schema().columns().forEach(column -> types.put(column.name(), SqlType.of(column)));
        Set<String> widened = new HashSet<>();
        for (SchemaChange change : changes) {
            if (change instanceof SchemaChange.ChangeKey) {
                return Map.of();
            } else if (change instanceof SchemaChange.WidenColumn widen && key.contains(widen.column())) {
                types.put(widen.column(), SqlType.of(widen.to().toString()));
                widened.add(widen.column());
            }
        }
        if (widened.isEmpty()
                || KEY_ON_PREFIX.matcher(table.definition().text()).find()) {
            return Map.of();
        }
        Map<String, Long> lengths = SizeLimits.prefixes(types, key);
        if (!widened.containsAll(lengths.keySet())) {
            throw LandfallException.failed(
                    "The key (%s) of %s would pass the target's limit of 3,072 bytes with its new types. Shorten its other columns in the target, choose a shorter type with --type-map, or rename the table so that it is made anew."
                            .formatted(String.join(", ", key), table.schema().path()));
        }
        return lengths;
    }

    private void add(SchemaChange change) {
        if (change instanceof SchemaChange.AddColumn add) {
            Column column = add.column();
            columns.put(column.name(), column);
            added.put(column.name(), MySqlDdl.define(column.withNullable(true)));
        } else if (change instanceof SchemaChange.WidenColumn widen) {
            columns.computeIfPresent(widen.column(), (name, column) -> column.withType(widen.to()));
            modify(widen.column(), definition -> widened(widen, definition));
        } else if (change instanceof SchemaChange.ChangeKey key) {

            newKey = key.to();
            changesKey = true;
            key.from().stream()
                    .filter(column -> !key.to().contains(column))
                    .forEach(column -> modify(column, definition -> replace(definition, " NOT NULL", " NULL")));
        } else if (change instanceof SchemaChange.SetComment set) {
            String column = set.column();
            if (column == null) {
                others.add(
                        MySqlDdl.comment(set.comment(), MySqlDdl.TABLE_COMMENT).strip());
            } else {
                modify(column, definition -> commented(definition, set.comment()));
            }
        }
    }

    /** MODIFY forgets each attribute that it is not told again, so it starts from the server's own definition. */
    private void modify(String column, UnaryOperator<String> edit) {
        String definition = modified.get(column);
        modified.put(
                column,
                edit.apply(
                        definition != null
                                ? definition
                                : table.definition().column(column).orElseThrow()));
    }

    private String widened(SchemaChange.WidenColumn widen, String definition) {
        SqlType wide = SqlType.of(widen.to().toString());
        Long length = keyLengths.get(widen.column());
        SqlType to = length == null ? wide : SqlType.of(wide.isBytes() ? "varbinary" : "varchar", length);
        boolean becomesText = to.isText() && table.collation(widen.column()).isEmpty();
        String attributes = SqlType.SPELLING.matcher(definition).replaceFirst("");
        if (widen.from().kind().isText() && !widen.to().kind().isText()) {
            // A column that has no values can leave text, and then has no character set.
            attributes = attributes.replaceFirst("^( CHARACTER SET \\w+)?( COLLATE \\w+)?", "");
        }
        return to
                + (becomesText ? exactCollation : "")
                + attributes.replace(ExistingTable.jsonCheck(widen.column()), "");
    }

    /** In MariaDB a column's check comes last. */
    private static String commented(String definition, String comment) {
        String bare = replace(definition, " COMMENT " + QUOTED, "");
        int at = find(bare, " CHECK \\(").map(Matcher::start).orElse(bare.length());
        return bare.substring(0, at) + MySqlDdl.comment(comment, MySqlDdl.COLUMN_COMMENT) + bare.substring(at);
    }

    private static String replace(String definition, String attribute, String replacement) {
        return find(definition, attribute)
                .map(found -> definition.substring(0, found.start()) + replacement + definition.substring(found.end()))
                .orElse(definition);
    }

    /** The first match outside quotes. */
    private static Optional<Matcher> find(String definition, String attribute) {
        Matcher parts =
                Pattern.compile("(" + attribute + ")|`[^`]*+`|" + QUOTED).matcher(definition);
        while (parts.find()) {
            if (parts.group(1) != null) {
                return Optional.of(parts);
            }
        }
        return Optional.empty();
    }

    /** The statement that makes every change to a table like this one, if there are any. */
    Optional<String> whole(TablePath path) {
        return newKey.isEmpty()
                ? beforeRows(path)
                : statement(
                        path,
                        Stream.of(clauses(newKey), dropKey(!table.lacksPrimaryKey(), table.rowId()), addNewKey())
                                .flatMap(part -> part));
    }

    /** All but a new key, which the old rows may not fit. */
    Optional<String> beforeRows(TablePath path) {
        return statement(
                path,
                Stream.of(
                                clauses(List.of()),
                                dropKey(dropsKey(), table.rowId()),
                                addsRowId() ? Stream.of("ADD COLUMN " + RowId.DEFINITION) : Stream.<String>empty())
                        .flatMap(part -> part));
    }

    Optional<String> afterRows(TablePath path) {
        String rowId = addsRowId() ? RowId.NAME : dropsKey() ? null : table.rowId();
        return newKey.isEmpty()
                ? Optional.empty()
                : statement(path, Stream.concat(dropKey(rowId != null, rowId), addNewKey()));
    }

    /** Whether the primary key goes before the rows come. A row id stays until then, unless a new column wants its name. */
    private boolean dropsKey() {
        String rowId = table.rowId();
        return rowId == null
                ? changesKey && !table.lacksPrimaryKey()
                : added.keySet().stream().anyMatch(rowId::equalsIgnoreCase);
    }

    /** Such a server also refuses to alter a table that had no key before the setting was made. */
    private boolean addsRowId() {
        return needsPrimaryKey
                && (dropsKey()
                        || (table.lacksPrimaryKey()
                                && ControlColumns.presentIn(table.schema())
                                && clauses(List.of()).findAny().isPresent()));
    }

    private static Stream<String> dropKey(boolean drops, @Nullable String rowId) {
        if (!drops) {
            return Stream.empty();
        }
        return rowId == null
                ? Stream.of("DROP PRIMARY KEY")
                : Stream.of("DROP PRIMARY KEY", "DROP COLUMN " + SQL.quote(rowId));
    }

    /** @param key the columns that the same statement makes the primary key, which MySQL forbids to be declared NULL */
    private Stream<String> clauses(List<String> key) {
        BinaryOperator<String> fitting = (column, definition) -> key.contains(column)
                ? replace(replace(definition, " DEFAULT NULL", ""), "(?<! NOT) NULL", "")
                : definition;
        List<String> clauses = new ArrayList<>();
        added.forEach((column, definition) -> clauses.add("ADD COLUMN " + fitting.apply(column, definition)));
        modified.forEach((column, definition) ->
                clauses.add("MODIFY " + SQL.quote(column) + " " + fitting.apply(column, definition)));
        return Stream.concat(clauses.stream(), others.stream());
    }

    private Stream<String> addNewKey() {
        TableSchema altered = table.schema().withColumns(List.copyOf(columns.values()));
        return Stream.of("ADD PRIMARY KEY " + MySqlDdl.index(altered, newKey));
    }

    private static Optional<String> statement(TablePath path, Stream<String> clauses) {
        return Optional.of(clauses.collect(joining(", ")))
                .filter(all -> !all.isEmpty())
                .map(all -> "ALTER TABLE " + SQL.quote(path) + " " + all);
    }
}
