package dev.landfall.jobs.datax;

import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.jobs.variable.OptionTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A writer's {@code preSql} and {@code postSql}, made to share one transaction with the rows of a table. */
record Statements(Product product, Address address, TablePath table) {
    private static final String TABLE = "(@table|(?:" + SqlText.NAME + "\\.)?" + SqlText.NAME + ")";
    private static final Pattern TRUNCATE = Pattern.compile("(?is)truncate\\s+(?:table\\s+)?" + TABLE);
    private static final Pattern DELETE_ALL =
            Pattern.compile("(?is)delete\\s+from\\s+" + TABLE + "(?:\\s+where\\s+(?:1\\s*=\\s*1|true))?");
    private static final Pattern COMMENTS = Pattern.compile("(?s)\\A(?:\\s++|/\\*(?!!).*?\\*/|--[^\\n]*+)*+");
    private static final Pattern CHANGES_ROWS = Pattern.compile("(?is)(delete|update|insert|replace|call|with)\\b.*");
    private static final Pattern UNDOABLE_IN_MYSQL =
            Pattern.compile("(?is)(delete|update|insert|replace|call|with|select|set|do)\\b.*");
    private static final Pattern ONLY_ADDS = Pattern.compile(
            "(?is)(create(?!\\s+or\\s+replace\\s+table)|analyze|alter(?!.*\\b(drop|truncate|rename|exchange)\\b))\\b.*");
    private static final Pattern NO_TRANSACTION =
            Pattern.compile("(?is)(vacuum|rollback|(create|drop|reindex)\\b.*\\bconcurrently)\\b.*");

    OptionTemplate around(OptionTemplate draft, Node preSql, Node postSql) {
        List<String> before = new ArrayList<>(statements(preSql));
        OptionTemplate loaded = draft;
        if (product == Product.MYSQL) {
            before.replaceAll(statement -> {
                Matcher truncate = TRUNCATE.matcher(statement);
                if (truncate.matches()) {
                    preSql.translation()
                            .differs(
                                    "TRUNCATE is done as a DELETE, which a failure can undo, so AUTO_INCREMENT may not start again, and foreign keys may cascade.");
                }
                return truncate.matches() ? "delete from " + truncate.group(1) : statement;
            });
            checkUndoable(before, preSql);
        }
        // A replace can swap the table in whole, which writes each row once.
        if (before.size() == 1 && clears(before.get(0))) {
            before.clear();
            loaded = draft.with(WriteOptions.MODE, "replace");
        } else if (!before.isEmpty()) {
            preSql.translation()
                    .differs("preSql runs after the source has been read, in the transaction that writes the rows.");
        }
        List<String> after = statements(postSql);
        if (!after.isEmpty()) {
            postSql.translation()
                    .differs("postSql runs in the transaction that writes the rows, so its failure undoes them.");
        }
        return loaded.withValues(
                        LoadOptions.PRE_SQL, before.stream().map(preSql::value).toList())
                .withValues(
                        LoadOptions.POST_SQL, after.stream().map(postSql::value).toList());
    }

    private List<String> statements(Node list) {
        List<String> statements = list.items().stream()
                .flatMap(entry -> SqlText.split(entry.sql(), ";").stream())
                .map(statement -> COMMENTS.matcher(statement).replaceFirst(""))
                .filter(statement -> !statement.matches("(?i)|begin|commit|start\\s+transaction"))
                // DataX pastes the name in, so it can be a part of another, or stand in quotes.
                .map(statement -> statement.replaceAll(
                        "@table(?=[\\w'`\".])|(?<=[\\w'`\".])@table", Matcher.quoteReplacement(table.toString())))
                .toList();
        for (String statement : statements) {
            if (NO_TRANSACTION.matcher(statement).matches()) {
                throw list.unsupported(
                        "a statement that cannot run in a transaction (" + firstWord(statement) + ")",
                        "Run it before or after the job");
            } else if (!address.schema().isEmpty()
                    && !address.schema().equals("public")
                    && !clears(statement)
                    && !WritePlan.namesTable(statement)) {
                throw list.unsupported(
                        "a statement without @table, beside currentSchema,",
                        "Name the schemas in the job, and leave currentSchema out");
            }
        }
        return statements;
    }

    /** In MySQL, DDL commits whatever came before it. */
    private static void checkUndoable(List<String> statements, Node preSql) {
        boolean changed = false;
        for (String statement : statements) {
            if (!UNDOABLE_IN_MYSQL.matcher(statement).matches()
                    && (changed || !ONLY_ADDS.matcher(statement).matches())) {
                throw preSql.unsupported(
                        firstWord(statement) + ", which would commit a loss of rows before the new ones are in,",
                        "Use DELETE, and put DDL that only adds before it");
            }
            changed |= CHANGES_ROWS.matcher(statement).matches();
        }
    }

    private boolean clears(String statement) {
        return Stream.of(TRUNCATE, DELETE_ALL)
                .map(form -> form.matcher(statement))
                .filter(Matcher::matches)
                .map(found -> found.group(1))
                .anyMatch(name -> name.equals(WritePlan.TABLE)
                        || SqlText.path(name, product).equals(Optional.of(table)));
    }

    private static String firstWord(String statement) {
        return statement.replaceFirst("(?s)\\W.*", "").toUpperCase(Locale.ROOT);
    }
}
