package dev.landfall.jdbc.postgres;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** The row security policies of one table. */
public record Policies(TablePath table, List<Policy> all) {
    /** What to do about a refusal, on either end. */
    public static final String REMEDY =
            "Use a login with BYPASSRLS, or give the sync --allow-row-security if the rows that the login sees are the ones you want.";

    private static final String POLICIES = """
            select polname, polcmd, polpermissive, pg_get_expr(polqual, polrelid),
              exists (select from unnest(polroles) role where case role when 0 then true else pg_has_role(role, 'usage') end)
            from pg_policy join pg_class c on c.oid = polrelid join pg_namespace n on n.oid = relnamespace
            where nspname = ?::name and relname = ?::name order by polname
            """;

    /** The commands that look at a table's rows, with their letters in the catalog. */
    public enum Command {
        SELECT("r"),
        UPDATE("w"),
        DELETE("d");

        private final String letter;

        Command(String letter) {
            this.letter = letter;
        }
    }

    /**
     * One policy.
     *
     * @param using the condition on existing rows, if it has one
     * @param applies whether it is for this session's role
     */
    public record Policy(
            String name,
            String command,
            boolean permissive,
            @Nullable String using,
            boolean applies) {}

    private record Condition(boolean permissive, String sql) {}

    public static Policies of(Session session, TablePath table) {
        return new Policies(
                table,
                session.query(
                        POLICIES,
                        row -> new Policy(
                                row.getString(1),
                                row.getString(2),
                                row.getBoolean(3),
                                row.getString(4),
                                row.getBoolean(5)),
                        table.schema(),
                        table.name()));
    }

    /** Whether the server has refused a query because policies apply to it while {@code row_security} is off. */
    public static boolean isRefusal(Throwable failure) {
        ServerErrorMessage error = PostgresDialect.serverMessage(failure);
        return error != null && "check_enable_rls".equals(error.getRoutine());
    }

    /** Whether the command reaches every row, as it does under a policy with {@code USING (true)} that no other restricts. */
    public boolean passAll(Command command) {
        Set<Condition> conditions = conditions(command);
        return conditions.contains(new Condition(true, "true"))
                && conditions.stream()
                        .allMatch(condition ->
                                condition.permissive() || condition.sql().equals("true"));
    }

    /** Whether the command reaches every row that a SELECT sees. */
    public boolean passAllVisible(Command command) {
        return passAll(command) || conditions(command).equals(conditions(Command.SELECT));
    }

    private Set<Condition> conditions(Command command) {
        return all.stream()
                .filter(policy -> policy.applies() && policy.using() != null)
                .filter(policy ->
                        policy.command().equals("*") || policy.command().equals(command.letter))
                .map(policy -> new Condition(policy.permissive(), String.valueOf(policy.using())))
                .collect(toSet());
    }

    /** The table and its policies, for a message. */
    public String describe() {
        return all.isEmpty()
                ? table + " (it has no policy, so no row is visible)"
                : all.stream()
                        .map(Policy::name)
                        .collect(joining(", ", table + (all.size() == 1 ? " (policy " : " (policies "), ")"));
    }
}
