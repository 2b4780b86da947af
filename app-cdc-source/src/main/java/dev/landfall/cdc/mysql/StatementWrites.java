package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.Tables;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deals with writes that the log has as statements, and whose rows it therefore lacks. */
final class StatementWrites {

    private static final String WHY = "the log has a statement in place of its rows";
    private static final String REMEDY = "; see that no session sets binlog_format";

    private final Server server;
    private final Tables<MySqlLogSchema> tables;
    private final Progress progress;
    private @Nullable IndirectWrites routes;
    private @Nullable Long excusedUntil;

    StatementWrites(Server server, Tables<MySqlLogSchema> tables, Progress progress, @Nullable Long excusedUntil) {
        this.server = server;
        this.tables = tables;
        this.progress = progress;
        this.excusedUntil = excusedUntil;
    }

    /** If a statement was taken to be harmless by the catalog of a later place than the log has reached, that place. */
    @Nullable
    Long excusedUntil() {
        return excusedUntil != null && progress.order() < excusedUntil ? excusedUntil : null;
    }

    void apply(Statements.Statement statement) {
        String ours = server.database().address().database();
        SqlTokens words = statement.words();
        if (statement.database().equalsIgnoreCase(ours) || words.mentions(ours)) {
            // Its triggers can have changed any table.
            refreshAll(WHY + REMEDY);
            return;
        } else if (Stream.concat(Stream.of(statement.database()), words.qualifiers())
                .filter(name -> !name.isEmpty())
                .allMatch("mysql"::equals)) {
            // The server allows no trigger there.
            return;
        }
        if (routes == null || progress.order() >= routes.asOf()) {
            routes = IndirectWrites.find(server, tables);
        }
        if (!routes.complete()) {
            refreshAll(WHY + ", and this login cannot see where other databases' triggers lead" + REMEDY
                    + ", or grant it SELECT, SHOW VIEW and TRIGGER on *.*");
        } else if (routes.mayLeadIn(words)) {
            refreshAll(WHY + ", which may reach it from another database" + REMEDY);
        } else {
            excusedUntil = routes.asOf();
        }
    }

    /** The catalog is ahead of the log, and so lacks any route that is removed in between. */
    void review(Statements.Statement statement) {
        SqlTokens words = statement.words().ahead();
        boolean removes = (words.takeAny("DROP", "RENAME", "ALTER") || words.take("CREATE", "OR", "REPLACE"))
                && !words.takeAny("USER", "ROLE", "INDEX", "TEMPORARY");
        String ours = server.database().address().database();
        if (excusedUntil() != null
                && removes
                && !Stream.concat(Stream.of(statement.database()), words.qualifiers())
                        .allMatch(ours::equalsIgnoreCase)) {
            excusedUntil = null;
            refreshAll(WHY + ", and another database's triggers may have changed since" + REMEDY);
        }
    }

    /** Not a copy that is called off each time: such statements may keep coming. */
    private void refreshAll(String why) {
        tables.all().forEach(table -> table.refresh(why));
    }
}
