package dev.landfall.jdbc.mysql;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table as SHOW CREATE TABLE spells it, less its name and its next serial number. */
public record TableDefinition(String text) {
    public static TableDefinition of(Session session, TablePath table) {
        String statement = session.query(
                        "show create table " + MySqlDialect.INSTANCE.quote(table), row -> row.getString(2))
                .get(0);
        return new TableDefinition(statement
                .substring(statement.indexOf("` (\n") + 3)
                .replaceFirst("(\n\\) ENGINE=\\w+) AUTO_INCREMENT=\\d+", "$1"));
    }

    public static boolean exists(Session session, TablePath table) {
        return session.test(
                "select count(*) from information_schema.tables where table_schema = ? and table_name = ?",
                table.schema(),
                table.name());
    }

    /** What follows a column's name: its type and all of its attributes. */
    public Optional<String> column(String name) {
        Matcher line = Pattern.compile("\n  " + Pattern.quote(MySqlDialect.INSTANCE.quote(name)) + " ([^\n]*?),?\n")
                .matcher(text);
        return line.find() ? Optional.of(line.group(1)) : Optional.empty();
    }
}
