package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Tells the tables what the statements in a log do to them. A new table is left to be found in the catalog. */
final class Statements {

    static final String DOUBTFUL = "the log does not show whether a statement has changed it";

    /** These change no table, unless TABLE or the like follows. */
    private static final String[] HARMLESS = {
        "RENAME",
        "GRANT",
        "REVOKE",
        "ANALYZE",
        "OPTIMIZE",
        "FLUSH",
        "SET",
        "INSTALL",
        "UNINSTALL",
        "SAVEPOINT",
        "RELEASE"
    };

    /**
     * @param database that of the statement's session
     * @param plain whether its text and its types mean what they do by default
     * @param doubtful whether it may have failed, or meant a temporary table
     */
    record Statement(SqlTokens words, String database, Instant at, boolean plain, boolean doubtful) {

        String heldFor(String why) {
            return "The source has run \"%s\", and %s.".formatted(words.outline(), why);
        }
    }

    private final Server server;
    private final Tables<MySqlLogSchema> tables;
    private final CapturedTables capturedTables;
    private final Renames renames;
    private final StatementWrites writes;
    private final UnloggedDdl unloggedDdl;

    Statements(
            Server server,
            Tables<MySqlLogSchema> tables,
            CapturedTables capturedTables,
            StatementWrites writes,
            UnloggedDdl unloggedDdl) {
        this.server = server;
        this.tables = tables;
        this.capturedTables = capturedTables;
        this.renames = new Renames(server, tables, capturedTables);
        this.writes = writes;
        this.unloggedDdl = unloggedDdl;
    }

    void apply(Statement statement) {
        SqlTokens words = statement.words();
        if (words.take("SET", "STATEMENT")) {
            words.skipPast("FOR");
        }
        writes.review(statement);
        unloggedDdl.beforeStatement(statement);
        if (words.take("TRUNCATE")) {
            words.take("TABLE");
            truncate(table(statement), statement);
        } else if (words.take("ALTER")) {
            words.take("ONLINE");
            boolean ignore = words.take("IGNORE");
            if (words.take("TABLE")) {
                words.take("IF", "EXISTS");
                new AlterHandler(server, capturedTables, renames).apply(table(statement), statement, !ignore);
            }
        } else if (words.take("RENAME", "TABLE") || words.take("RENAME", "TABLES")) {
            rename(statement);
        } else if (words.take("DROP")) {
            drop(statement);
        } else if (words.take("CREATE")) {
            create(statement);
        } else if (words.take("REPAIR")) {
            words.takeAny("TABLE", "TABLES", "VIEW");
            tables(statement, name -> capturedTables.distrust(name, "REPAIR TABLE may have changed its rows"));
        } else if (!words.atEnd() && !words.takeAny(HARMLESS)) {
            writes.apply(statement);
        }
    }

    private void truncate(Name name, Statement statement) {
        if (statement.doubtful()) {
            capturedTables.distrust(name, DOUBTFUL);
            return;
        }
        capturedTables.find(name).ifPresent(table -> {
            tables.history().event(table.path(), statement.at(), "truncate");
            table.truncate();
        });
    }

    /** Reads a table's name, and how long the statement was to wait for it. */
    private Name table(Statement statement) {
        SqlTokens words = statement.words();
        Name name = words.table(server, statement.database());
        if (name.isUnread()) {
            capturedTables.distrustAll("the log names a table in another character set than UTF-8");
        }
        if (words.take("WAIT")) {
            words.next();
        }
        words.take("NOWAIT");
        return name;
    }

    private void tables(Statement statement, Consumer<Name> each) {
        statement.words().take("IF", "EXISTS");
        do {
            each.accept(table(statement));
        } while (statement.words().take(","));
    }

    private void rename(Statement statement) {
        List<Map.Entry<Name, Name>> steps = new ArrayList<>();
        tables(statement, from -> {
            statement.words().take("TO");
            steps.add(Map.entry(from, table(statement)));
        });
        renames.apply(steps);
    }

    private void drop(Statement statement) {
        SqlTokens words = statement.words();
        if (words.takeAny("TABLE", "TABLES")) {
            tables(statement, renames::drop);
        } else if (words.takeAny("DATABASE", "SCHEMA")) {
            words.take("IF", "EXISTS");
            dropDatabase(words.next().text());
        } else if (words.take("INDEX")) {
            words.take("IF", "EXISTS");
            boolean primary = words.next().text().equalsIgnoreCase("PRIMARY");
            reindex(
                    statement,
                    shape -> primary
                            || (!shape.primary() && !shape.schema().key().isEmpty()));
        }
    }

    private void dropDatabase(String database) {
        tables.all()
                .forEach(
                        table -> renames.drop(server.name(database, table.path().name())));
    }

    private void create(Statement statement) {
        SqlTokens words = statement.words();
        boolean replaces = words.take("OR", "REPLACE");
        if (words.take("TABLE")) {
            if (!words.take("IF", "NOT", "EXISTS")) {
                renames.replace(table(statement));
            }
            // With rows in the log it has no query. The functions in one can write anywhere.
            if (words.skipPast("SELECT")) {
                writes.apply(statement);
            }
        } else if (replaces && words.takeAny("DATABASE", "SCHEMA")) {
            dropDatabase(words.next().text());
        } else if (words.take("UNIQUE", "INDEX") || (replaces && words.take("INDEX"))) {
            reindex(statement, shape -> !shape.primary());
        }
    }

    /** A table with no primary key goes by a unique index. */
    private void reindex(Statement statement, Predicate<MySqlLogSchema> rekeys) {
        statement.words().skipPast("ON");
        capturedTables
                .find(table(statement))
                .filter(table -> table.shape().map(rekeys::test).orElse(true))
                .ifPresent(table -> table.copyAgain("its key may have changed"));
    }
}
