package dev.landfall.writer.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.Policies;
import dev.landfall.jdbc.postgres.Policies.Command;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.TableDesign;
import java.util.EnumSet;
import java.util.Set;
import org.postgresql.util.ServerErrorMessage;

/** Keeps a load from doubling the rows that a table's policies hide from it, or from leaving them behind. It is for tables on which row security is active. */
final class RowSecurity {
    private RowSecurity() {}

    /**
     * Fails unless the load can reach all the rows that it has to: those of the table, or those that the login sees if
     * the user has allowed that. Returns whether some may be hidden.
     */
    static boolean check(Session session, TableDesign design) {
        return check(session, design, commands(design));
    }

    /** Likewise for a replace that turns out to need updates, because other tables refer to its rows. */
    static void checkUpdate(Session session, TableDesign design) {
        check(session, design, Set.of(Command.UPDATE));
    }

    private static boolean check(Session session, TableDesign design, Set<Command> commands) {
        Policies policies = Policies.of(session, design.path());
        if (commands.stream().allMatch(policies::passAll)) {
            return false;
        }
        if (!design.plan().allowRowSecurity()) {
            throw LandfallException.usage(
                    "Row security may hide rows of %s from the target's login, so this load could double them or leave them behind. %s"
                            .formatted(policies.describe(), Policies.REMEDY));
        }
        for (Command command : commands) {
            if (!policies.passAllVisible(command)) {
                throw LandfallException.usage(
                        "Row security may keep the target's login from running %1$s on rows that it sees in %2$s. Give it the same policies for %1$s as for SELECT, or use a login with BYPASSRLS."
                                .formatted(command, policies.describe()));
            }
        }
        return true;
    }

    /** An INSERT that fails for a row that the login would not see afterwards, since the next load would add it again. */
    static String ofVisibleRows(String insert) {
        return "with added as (" + insert + " returning ctid) select from added limit 0";
    }

    /** Says what to do if the failure is a policy's refusal of a new row. */
    static LandfallException explain(LandfallException failure, TablePath table) {
        ServerErrorMessage error = PostgresDialect.serverMessage(failure);
        return error != null && "ExecWithCheckOptions".equals(error.getRoutine())
                ? new LandfallException(
                        failure.kind(),
                        "%s The policies of %s must let this login both write and see every row of the load."
                                .formatted(failure.getMessage(), table),
                        failure)
                : failure;
    }

    /** What the load does with the rows that the table has. A plain append never looks at them. */
    private static Set<Command> commands(TableDesign design) {
        Write write = design.write();
        Set<Command> commands = EnumSet.noneOf(Command.class);
        if (write instanceof Write.Upsert
                || write instanceof Write.Changes
                || (write instanceof Write.Append append
                        && append.cursor() != null
                        && !design.staleColumns().isEmpty())) {
            commands.add(Command.UPDATE);
        }
        if (write instanceof Write.Replace
                || write instanceof Write.Changes
                || !design.plan().superseded().isEmpty()) {
            commands.add(Command.DELETE);
        }
        if (!commands.isEmpty() || (write instanceof Write.Append append && append.cursor() != null)) {
            commands.add(Command.SELECT);
        }
        return commands;
    }
}
