package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * For each table, a stamp that changes when the table is emptied, rebuilt or replaced. The stamps are read only where
 * the log's filters can hide such DDL.
 */
record StorageIds(Map<String, String> stamps) {

    /** InnoDB spells a character as @ and four digits, and some letters in a shorter way that is not read here. */
    private static final Pattern ESCAPE = Pattern.compile("@(00[0-7]\\p{XDigit}|[4-9]\\p{XDigit}{3})");

    private static final Pattern ENTRY = Pattern.compile("([^/]*)/(?!#sql|FTS_|fts_)([^#]*)(#.*)?");

    static String innodbTables(boolean mariadb) {
        return "information_schema." + (mariadb ? "innodb_sys_tables" : "innodb_tables");
    }

    static StorageIds read(Server server, Session session) {
        if (!server.filtered()) {
            return new StorageIds(Map.of());
        }
        String ours = server.database().address().database();
        Map<String, String> ids = new HashMap<>();
        session.map(
                        "select name, table_id from " + innodbTables(server.mariadb()) + " order by name",
                        row -> row.getString(1),
                        row -> row.getString(2))
                .forEach((name, id) -> {
                    Matcher entry = ENTRY.matcher(name);
                    if (entry.matches()
                            && (decoded(entry.group(1)).equalsIgnoreCase(ours)
                                    || (decoded(entry.group(1)).isEmpty() && !isAscii(ours)))) {
                        ids.merge(
                                decoded(entry.group(2)).toLowerCase(Locale.ROOT),
                                id,
                                (earlier, later) -> Digest.of(earlier + " " + later));
                    }
                });
        return new StorageIds(session.map(
                "select table_name, engine = 'InnoDB', cast(create_time as char) from information_schema.tables where table_schema = database()",
                row -> row.getString(1),
                // Tables whose names were not read answer for each other.
                row -> row.getBoolean(2)
                        ? ids.getOrDefault(row.getString(1).toLowerCase(Locale.ROOT), ids.getOrDefault("", ""))
                        : String.valueOf(row.getString(3))));
    }

    /** Empty for a name that cannot be read. */
    private static String decoded(String name) {
        return ESCAPE.matcher(name).replaceAll("").contains("@")
                ? ""
                : ESCAPE.matcher(name)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private static boolean isAscii(String name) {
        return US_ASCII.newEncoder().canEncode(name);
    }

    Optional<String> of(TablePath table) {
        return Optional.ofNullable(stamps.get(table.name()));
    }

    /** The one table that has this stamp, if just one does. A rename keeps a table's stamp. */
    Optional<TablePath> owner(String stamp) {
        List<String> names = stamps.keySet().stream()
                .filter(name -> stamp.equals(stamps.get(name)))
                .toList();
        return names.size() == 1 && !stamp.isEmpty() ? Optional.of(new TablePath("", names.get(0))) : Optional.empty();
    }
}
