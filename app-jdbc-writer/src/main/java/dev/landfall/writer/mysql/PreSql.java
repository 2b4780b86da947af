package dev.landfall.writer.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.UserStatements;
import java.util.List;
import java.util.regex.Pattern;

/** A load's {@code --pre-sql}, in which DDL commits and so cannot be undone with the load. */
final class PreSql {
    private static final int NO_SUCH_SAVEPOINT = 1305;
    private static final Pattern TRUNCATE = Pattern.compile("(?is)(?:\\s|/\\*.*?\\*/|(?:--|#)[^\\n]*+)*+truncate\\b");

    private final TableDesign design;
    private boolean committed;

    PreSql(TableDesign design) {
        this.design = design;
    }

    static void check(TableDesign design) {
        if (design.plan().before().stream()
                .anyMatch(statement -> TRUNCATE.matcher(statement).lookingAt())) {
            throw LandfallException.usage(
                    "TRUNCATE in --pre-sql commits at once in this target, so its rows would be lost if the load of %s then failed. Use DELETE FROM, or --mode replace."
                            .formatted(design.path()));
        }
    }

    void run(Session session) {
        for (String statement : design.plan().before()) {
            session.execute("savepoint pre_sql");
            try {
                UserStatements.run(session, "--pre-sql", design.path(), List.of(statement));
            } catch (LandfallException e) {
                // A deadlock or a lost connection takes the savepoint too, but commits nothing.
                committed |= e.kind() != LandfallException.Kind.TRANSIENT && hasCommitted(session);
                throw e;
            }
            committed |= hasCommitted(session);
        }
    }

    private static boolean hasCommitted(Session session) {
        try {
            session.execute("release savepoint pre_sql");
            return false;
        } catch (LandfallException e) {
            if (MySqlDialect.errorCode(e) != NO_SUCH_SAVEPOINT) {
                throw e;
            }
            return true;
        }
    }

    boolean committed() {
        return committed;
    }

    /** Adds to a load's failure what it has left behind. */
    LandfallException explain(LandfallException failure) {
        return committed
                ? new LandfallException(
                        failure.kind(),
                        failure.getMessage() + " What --pre-sql did up to its last DDL stays, since DDL commits.",
                        failure)
                : failure;
    }
}
