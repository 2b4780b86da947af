package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.Tables;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Handles writes that the log records as statements, and whose rows it therefore lacks. Tables that such a write may
 * have reached are copied again.
 */
final class StatementWrites {

    private static final String WHY = "the log has a statement in place of its rows";
    private static final String REMEDY = "; see that no session sets binlog_format";

    private final Server server;
    private final Tables<MySqlLogSchema> tables;
    private final Progress progress;
    private @Nullable IndirectWrites indirectWrites;
    private @Nullable Long excusedUntil;

    StatementWrites(Server server, Tables<MySqlLogSchema> tables, Progress progress, @Nullable Long excusedUntil) {
        this.server = server;
        this.tables = tables;
        this.progress = progress;
        this.excusedUntil = excusedUntil;
    }

    /**
     * If a statement was judged harmless by the catalog as of a position that the log has not reached yet, returns that
     * position.
     */
    @Nullable
    Long excusedUntil() {
        return excusedUntil != null && progress.order() < excusedUntil ? excusedUntil : null;
    }

    void apply(Statements.Statement statement) {
        String ours = server.database().address().database();
        SqlTokens tokens = statement.tokens();
        if (statement.database().equalsIgnoreCase(ours) || tokens.mentions(ours)) {
            // Its triggers can have changed any table.
            refreshAll(WHY + REMEDY);
            return;
        } else if (Stream.concat(Stream.of(statement.database()), tokens.qualifiers())
                .filter(name -> !name.isEmpty())
                .allMatch("mysql"::equals)) {
            // The server allows no trigger there.
            return;
        }
        if (indirectWrites == null || progress.order() >= indirectWrites.asOf()) {
            indirectWrites = IndirectWrites.find(server, tables);
        }
        if (!indirectWrites.complete()) {
            refreshAll(WHY + ", and this login cannot see where other databases' triggers lead" + REMEDY
                    + ", or grant it SELECT, SHOW VIEW and TRIGGER on *.*");
        } else if (indirectWrites.mayLeadIn(tokens)) {
            refreshAll(WHY + ", which may reach it from another database" + REMEDY);
        } else {
            excusedUntil = indirectWrites.asOf();
        }
    }

    /** The catalog is ahead of the log, and so lacks any route that is removed in between. */
    void review(Statements.Statement statement) {
        SqlTokens tokens = statement.tokens().ahead();
        boolean removes = (tokens.takeAny("DROP", "RENAME", "ALTER") || tokens.take("CREATE", "OR", "REPLACE"))
                && !tokens.takeAny("USER", "ROLE", "INDEX", "TEMPORARY");
        String ours = server.database().address().database();
        if (excusedUntil() != null
                && removes
                && !Stream.concat(Stream.of(statement.database()), tokens.qualifiers())
                        .allMatch(ours::equalsIgnoreCase)) {
            excusedUntil = null;
            refreshAll(WHY + ", and another database's triggers may have changed since" + REMEDY);
        }
    }

    /**
     * This refreshes the tables, because such statements may keep coming, and {@code copyAgain} would cancel the copy
     * each time.
     */
    private void refreshAll(String why) {
        tables.all().forEach(table -> table.refresh(why));
    }
}
