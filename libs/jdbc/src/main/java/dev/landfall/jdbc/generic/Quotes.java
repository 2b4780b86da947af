package dev.landfall.jdbc.generic;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A database's way of quoting names. */
public record Quotes(String mark) {
    public static Quotes of(Connection connection) throws SQLException {
        return new Quotes(connection.getMetaData().getIdentifierQuoteString().strip());
    }

    public String name(String name) {
        if (mark.isEmpty() && !name.matches("\\w+")) {
            throw LandfallException.usage("The driver cannot quote the name " + name + ". Read it with --query.");
        }
        return mark + name.replace(mark, mark + mark) + mark;
    }

    public String all(List<String> names) {
        return names.stream().map(this::name).collect(joining(", "));
    }
}
