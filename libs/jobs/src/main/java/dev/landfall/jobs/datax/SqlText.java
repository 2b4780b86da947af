package dev.landfall.jobs.datax;

import dev.landfall.connector.schema.TablePath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The little of SQL's syntax that a job's lists and names need. */
final class SqlText {
    /** One part of a name, quoted or not. It may have variables in it. */
    static final String NAME = "(?:`[^`]++`|\"[^\"]++\"|(?:\\$\\{[^}]*+}|[\\p{L}\\w$])++)";

    private static final int MOST_TABLES = 10_000;
    private static final Pattern PIECE = Pattern.compile(
            "(?is)'(?:[^'\\\\]++|\\\\.)*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/|\\$\\{[^}]*+}|(\\$\\w*+\\$).*?\\1|[(),;]|\\bfrom\\b");
    private static final Pattern RANGE = Pattern.compile("(?s)([^\\[]*+)\\[(\\d{1,9})-(\\d{1,9})](.*)");
    private static final Pattern QUALIFIED = Pattern.compile("(?:(" + NAME + ")\\.)?(" + NAME + ")");

    /** An entry of a SELECT list that ends in no name of its own. */
    private static final Pattern UNNAMED = Pattern.compile(
            "(?is)(?!.*[\\w)`]\\s+'[^']*'\\z)(?:null|true|false|-?[\\d.]+|.*[)']|.*\\send|.*(?:[-+*/|=<>%]|::)\\s*[\\w.]+)");

    private static final Pattern COLUMN = Pattern.compile("(?:" + NAME + "\\.){0,2}(" + NAME + ")");

    private SqlText() {}

    /** A SELECT list in which each column has a name of its own. DataX goes by position, and needs none. */
    static String named(List<String> entries) {
        Set<String> seen = new HashSet<>();
        StringJoiner list = new StringJoiner(", ");
        for (int i = 0; i < entries.size(); i++) {
            Matcher column = COLUMN.matcher(entries.get(i));
            boolean repeated = column.matches()
                    && !seen.add(spelt(column.group(1), Product.OTHER).toLowerCase(Locale.ROOT));
            list.add(entries.get(i)
                    + (repeated || UNNAMED.matcher(entries.get(i)).matches() ? " as column_" + (i + 1) : ""));
        }
        return list.toString();
    }

    /** The query with its list {@link #named}, if it starts with one that has no comment. */
    static String withNames(String query) {
        List<String> clauses = split(query, "from");
        Matcher list = Pattern.compile("(?is)(select\\s+(?:distinct\\s+)?)((?!.*(?:--|#)).+)")
                .matcher(clauses.size() < 2 ? "" : clauses.get(0));
        return list.matches() ? list.group(1) + named(split(list.group(2), ",")) + query.substring(list.end()) : query;
    }

    /** Parts a text at a comma, a semicolon or a FROM that is in no quotes or brackets. */
    static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        int depth = 0;
        for (Matcher piece = PIECE.matcher(text); piece.find(); ) {
            depth += piece.group().equals("(") ? 1 : piece.group().equals(")") ? -1 : 0;
            if (depth == 0 && piece.group().equalsIgnoreCase(separator)) {
                parts.add(text.substring(start, piece.start()));
                start = piece.end();
            }
        }
        parts.add(text.substring(start));
        return parts.stream().map(String::strip).filter(part -> !part.isEmpty()).toList();
    }

    /** The tables of a list whose entries may have commas, and ranges such as {@code t_[00-15]}. */
    static List<String> tables(Node list) {
        List<String> tables = new ArrayList<>();
        for (String name : list.items().stream()
                .flatMap(entry -> split(entry.sql(), ",").stream())
                .toList()) {
            Matcher range = RANGE.matcher(name);
            if (!range.matches()) {
                tables.add(name);
                continue;
            }
            List<String> bounds = Stream.of(range.group(2), range.group(3))
                    .sorted(Comparator.comparingInt(Integer::parseInt))
                    .toList();
            int width = bounds.get(0).startsWith("0") ? bounds.get(0).length() : 1;
            for (int number = Integer.parseInt(bounds.get(0)); number <= Integer.parseInt(bounds.get(1)); number++) {
                tables.add(range.group(1) + String.format(Locale.ROOT, "%0" + width + "d", number) + range.group(4));
                if (tables.size() > MOST_TABLES) {
                    throw list.wrong("has more than " + MOST_TABLES + " tables, which is the limit");
                }
            }
        }
        return tables;
    }

    /** A table's schema, which may be empty, and its name, as the database spells them; if it is a plain name. */
    static Optional<TablePath> path(String table, Product product) {
        return Optional.of(QUALIFIED.matcher(table))
                .filter(Matcher::matches)
                .map(parts -> new TablePath(
                        parts.group(1) == null ? "" : spelt(parts.group(1), product), spelt(parts.group(2), product)));
    }

    static String spelt(String name, Product product) {
        if (name.matches("(?s)`.+`|\".+\"")) {
            return name.substring(1, name.length() - 1);
        }
        return product != Product.POSTGRESQL
                ? name
                : Pattern.compile("(\\$\\{[^}]*})|[A-Z]")
                        .matcher(name)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                found.group(1) != null
                                        ? found.group()
                                        : found.group().toLowerCase(Locale.ROOT)));
    }
}
