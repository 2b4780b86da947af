package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.jdbc.mysql.TableDefinition;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the foreign keys, triggers and indexes that depend on a table. The catalog hides the triggers and tables on
 * which the login has no rights, so some answers are uncertain.
 */
record TableDependencies(Session session, TablePath table) {
    private static final int NEEDS_PRIVILEGE = 1227;

    /** History, a serial number, or a constraint that CREATE TABLE LIKE leaves out or that splits could deadlock on. */
    private static final Pattern BOUND_TO_TABLE =
            Pattern.compile("WITH SYSTEM VERSIONING|AUTO_INCREMENT|FOREIGN KEY|UNIQUE KEY|CONSTRAINT `|DATA DIRECTORY");

    private static final String MAY_SEE_TRIGGERS = """
            select count(*) from (
              select grantee, privilege_type from information_schema.user_privileges union all
              select grantee, privilege_type from information_schema.schema_privileges where ? like table_schema) p
            where privilege_type = 'TRIGGER' and replace(grantee, '''', '') = current_user()
            """;

    /** The tables that its foreign keys refer to, itself included. */
    List<TablePath> parents() {
        return session.query(
                "select distinct referenced_table_schema, referenced_table_name from information_schema.key_column_usage"
                        + " where table_schema = ? and table_name = ? and referenced_table_name is not null",
                row -> new TablePath(row.getString(1), row.getString(2)),
                table.schema(),
                table.name());
    }

    /**
     * Returns whether it is certain that a copy of the definition, under the table's name, has all that the table has.
     */
    boolean surviveSwap(TableDefinition definition, MySqlServer server) {
        return !BOUND_TO_TABLE.matcher(definition.text()).find()
                && session.test(MAY_SEE_TRIGGERS, table.schema())
                && !session.test(
                        "select count(*) from information_schema.triggers"
                                + " where event_object_schema = ? and event_object_table = ?",
                        table.schema(),
                        table.name())
                && !mayBeReferredTo(server);
    }

    /** False if it is certain that no foreign key refers to the table. */
    boolean mayBeReferredTo(MySqlServer server) {
        return !countReferences(server).equals(Optional.of(0L));
    }

    /** A foreign key that refers to the table. */
    record Reference(TablePath child, List<String> columns, List<String> referenced) {
        /** A condition that the first row refers to the second. */
        String joins(String childRow, String parentRow) {
            MySqlDialect sql = MySqlDialect.INSTANCE;
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> childRow + "." + sql.quote(columns.get(i)) + " = " + parentRow + "."
                            + sql.quote(referenced.get(i)))
                    .collect(joining(" and "));
        }
    }

    /**
     * The columns by which a replace tells the rows that come back; empty if no foreign key is known to refer to them. InnoDB
     * lets one refer to columns that are not unique, so it is the primary key unless all go by one other unique index.
     */
    List<String> identifyingColumns(List<String> key, MySqlServer server) {
        Optional<Long> count = countReferences(server);
        if (count.equals(Optional.of(0L))) {
            return List.of();
        }
        List<List<String>> referenced =
                references().stream().map(Reference::referenced).distinct().toList();
        if (referenced.isEmpty()) {
            return count.isPresent() ? key : List.of();
        }
        return key.isEmpty() || (referenced.size() == 1 && isUnique(referenced.get(0))) ? referenced.get(0) : key;
    }

    /**
     * The columns that a foreign key which the login cannot see most likely refers to: the primary key, or else another
     * index that the load fills. Empty if it fills none.
     */
    List<String> likelyReferenced(TableSchema written) {
        return written.key().isEmpty()
                ? indexes("index_type = 'BTREE' and sub_part is null").stream()
                        .filter(written.columnNames()::containsAll)
                        .findFirst()
                        .orElse(List.of())
                : written.key();
    }

    private boolean isUnique(List<String> columns) {
        return indexes("non_unique = 0").stream().anyMatch(columns::containsAll);
    }

    /** The columns of each index, as far as they meet a condition. Unique indexes come first. */
    private Collection<List<String>> indexes(String condition) {
        return session
                .query(
                        "select index_name, column_name from information_schema.statistics"
                                + " where table_schema = ? and table_name = ? and " + condition
                                + " order by non_unique, index_name, seq_in_index",
                        row -> Map.entry(row.getString(1), String.valueOf(row.getString(2))),
                        table.schema(),
                        table.name())
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey,
                        LinkedHashMap::new,
                        Collectors.mapping(Map.Entry::getValue, Collectors.toList())))
                .values();
    }

    /** Whether a table that the login cannot see refers to it; empty if the login cannot tell. */
    Optional<Boolean> hasHiddenReferences(MySqlServer server) {
        return countReferences(server).map(count -> count > references().size());
    }

    /** The foreign keys that refer to it from the tables that the login can see, itself included. */
    List<Reference> references() {
        record Part(TablePath child, String constraint, String column, String referenced) {}
        return session
                .query(
                        "select table_schema, table_name, constraint_name, column_name, referenced_column_name"
                                + " from information_schema.key_column_usage"
                                + " where referenced_table_schema = ? and referenced_table_name = ? order by 1, 2, 3, ordinal_position",
                        row -> new Part(
                                new TablePath(row.getString(1), row.getString(2)),
                                row.getString(3),
                                row.getString(4),
                                row.getString(5)),
                        table.schema(),
                        table.name())
                .stream()
                .collect(Collectors.groupingBy(
                        part -> part.child() + "." + part.constraint(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(parts -> new Reference(
                        parts.get(0).child(),
                        parts.stream().map(Part::column).toList(),
                        parts.stream().map(Part::referenced).toList()))
                .toList();
    }

    /** InnoDB's own list is complete, but needs the PROCESS privilege. It spells unusual characters in a code. */
    private Optional<Long> countReferences(MySqlServer server) {
        String name = Stream.of(table.schema(), table.name())
                .map(part -> part.replaceAll("\\W+", "%").replace("_", "\\_"))
                .collect(joining("/"));
        return ifPermitted(
                session,
                () -> session.number(
                        "select count(*) from information_schema."
                                + (server.mariadb() ? "innodb_sys_foreign" : "innodb_foreign")
                                + " where lower(ref_name) like lower(?)",
                        name));
    }

    /** The answer of a query that needs the PROCESS privilege. */
    static <T> Optional<T> ifPermitted(Session session, Supplier<T> query) {
        try {
            // Without the privilege, some of InnoDB's tables are empty rather than refused.
            session.execute("show engine innodb mutex");
            return Optional.of(query.get());
        } catch (LandfallException e) {
            if (MySqlDialect.errorCode(e) != NEEDS_PRIVILEGE) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
