package dev.landfall.jdbc.query;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Checks that a query's result can be a table. */
public final class QueryColumns {
    private QueryColumns() {}

    public static List<String> labels(ResultSetMetaData result) throws SQLException {
        List<String> labels = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            labels.add(requireNonNullElse(result.getColumnLabel(i), ""));
        }
        return labels;
    }

    public static void requireNames(List<String> names, String query) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (name.isBlank() || name.equals("?column?") || isExpression(name, query)) {
                throw LandfallException.usage(
                        "Column %s of --query has no name. Give it one with AS.".formatted(seen.size() + 1));
            }
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw LandfallException.usage(
                        "--query has two columns named %s. Leave one out, or rename it with AS.".formatted(name));
            }
        }
    }

    /** Describes a query. The server's complaint about it is the user's mistake, unless it may pass. */
    public static <T> T describing(Supplier<T> work) {
        try {
            return work.get();
        } catch (LandfallException e) {
            throw e.getMessage().contains("--query") ? e : e.asMistake("--query cannot be read.");
        }
    }

    /** Most databases name a column after the text of its expression, which the query then has outside quotes. */
    private static boolean isExpression(String name, String query) {
        String label = squeezed(name);
        String text = squeezed(query);
        return !name.matches("[\\p{L}_][\\p{L}\\p{M}\\w$#]*|\\d+\\p{L}[\\p{L}\\w]*")
                && text.contains(label)
                && Stream.of("\"%s\"", "`%s`", "[%s]", "'%s'")
                        .noneMatch(quoted -> text.contains(quoted.replace("%s", label)));
    }

    private static String squeezed(String sql) {
        return sql.replaceAll("\\s", "").toLowerCase(Locale.ROOT);
    }
}
