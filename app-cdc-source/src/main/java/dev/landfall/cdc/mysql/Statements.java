package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Applies the statements in the log, such as DDL, to the captured tables. A new table is left for the next check of the
 * catalog to find.
 */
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
    record Statement(SqlTokens tokens, String database, Instant at, boolean plain, boolean doubtful) {

        String heldFor(String why) {
            return "The source has run \"%s\", and %s.".formatted(tokens.outline(), why);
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
        SqlTokens tokens = statement.tokens();
        if (tokens.take("SET", "STATEMENT")) {
            tokens.skipPast("FOR");
        }
        writes.review(statement);
        unloggedDdl.beforeStatement(statement);
        if (tokens.take("TRUNCATE")) {
            tokens.take("TABLE");
            truncate(table(statement), statement);
        } else if (tokens.take("ALTER")) {
            tokens.take("ONLINE");
            boolean ignore = tokens.take("IGNORE");
            if (tokens.take("TABLE")) {
                tokens.take("IF", "EXISTS");
                new AlterHandler(server, capturedTables, renames).apply(table(statement), statement, !ignore);
            }
        } else if (tokens.take("RENAME", "TABLE") || tokens.take("RENAME", "TABLES")) {
            rename(statement);
        } else if (tokens.take("DROP")) {
            drop(statement);
        } else if (tokens.take("CREATE")) {
            create(statement);
        } else if (tokens.take("REPAIR")) {
            tokens.takeAny("TABLE", "TABLES", "VIEW");
            tables(statement, name -> capturedTables.invalidate(name, "REPAIR TABLE may have changed its rows"));
        } else if (!tokens.atEnd() && !tokens.takeAny(HARMLESS)) {
            writes.apply(statement);
        }
    }

    private void truncate(Name name, Statement statement) {
        if (statement.doubtful()) {
            capturedTables.invalidate(name, DOUBTFUL);
            return;
        }
        capturedTables.find(name).ifPresent(table -> {
            tables.history().event(table.path(), statement.at(), "truncate");
            table.truncate();
        });
    }

    /** Reads a table's name, and how long the statement was to wait for it. */
    private Name table(Statement statement) {
        SqlTokens tokens = statement.tokens();
        Name name = tokens.table(server, statement.database());
        if (name.isUnread()) {
            capturedTables.invalidateAll("the log names a table in another character set than UTF-8");
        }
        if (tokens.take("WAIT")) {
            tokens.next();
        }
        tokens.take("NOWAIT");
        return name;
    }

    private void tables(Statement statement, Consumer<Name> each) {
        statement.tokens().take("IF", "EXISTS");
        do {
            each.accept(table(statement));
        } while (statement.tokens().take(","));
    }

    private void rename(Statement statement) {
        List<Map.Entry<Name, Name>> steps = new ArrayList<>();
        tables(statement, from -> {
            statement.tokens().take("TO");
            steps.add(Map.entry(from, table(statement)));
        });
        renames.apply(steps);
    }

    private void drop(Statement statement) {
        SqlTokens tokens = statement.tokens();
        if (tokens.takeAny("TABLE", "TABLES")) {
            tables(statement, renames::drop);
        } else if (tokens.takeAny("DATABASE", "SCHEMA")) {
            tokens.take("IF", "EXISTS");
            dropDatabase(tokens.next().text());
        } else if (tokens.take("INDEX")) {
            tokens.take("IF", "EXISTS");
            boolean primary = tokens.next().text().equalsIgnoreCase("PRIMARY");
            reindex(
                    statement,
                    logSchema -> primary
                            || (!logSchema.primary()
                                    && !logSchema.schema().key().isEmpty()));
        }
    }

    private void dropDatabase(String database) {
        tables.all()
                .forEach(
                        table -> renames.drop(server.name(database, table.path().name())));
    }

    private void create(Statement statement) {
        SqlTokens tokens = statement.tokens();
        boolean replaces = tokens.take("OR", "REPLACE");
        if (tokens.take("TABLE")) {
            if (!tokens.take("IF", "NOT", "EXISTS")) {
                renames.replace(table(statement));
            }
            // With rows in the log it has no query. The functions in one can write anywhere.
            if (tokens.skipPast("SELECT")) {
                writes.apply(statement);
            }
        } else if (replaces && tokens.takeAny("DATABASE", "SCHEMA")) {
            dropDatabase(tokens.next().text());
        } else if (tokens.take("UNIQUE", "INDEX") || (replaces && tokens.take("INDEX"))) {
            reindex(statement, logSchema -> !logSchema.primary());
        }
    }

    /** A table with no primary key goes by a unique index. */
    private void reindex(Statement statement, Predicate<MySqlLogSchema> rekeys) {
        statement.tokens().skipPast("ON");
        capturedTables
                .find(table(statement))
                .filter(table -> table.logSchema().map(rekeys::test).orElse(true))
                .ifPresent(table -> table.copyAgain("its key may have changed"));
    }
}
