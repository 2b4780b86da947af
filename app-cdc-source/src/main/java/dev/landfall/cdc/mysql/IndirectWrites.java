package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.cdc.flow.Tables;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The tables, views and routines of other databases through which a write can reach the captured one.
 *
 * @param names in lower case, and without their databases
 * @param complete whether this login sees all that there are
 * @param asOf where the log ended once they had been read
 */
record IndirectWrites(Set<String> names, boolean complete, long asOf) {

    private static final String OBJECTS = """
            select name, body from (
              select event_object_schema as home, event_object_table as name, action_statement as body from information_schema.triggers
              union all select table_schema, table_name, view_definition from information_schema.views
              union all select routine_schema, routine_name, routine_definition from information_schema.routines) objects
            where home <> database() and home not in ('mysql', 'sys', 'information_schema', 'performance_schema')""";

    private static final Pattern SEES_ALL =
            Pattern.compile("(?s)GRANT (ALL PRIVILEGES|SELECT,.* TRIGGER\\b.*) ON \\*\\.\\* TO .*");

    static IndirectWrites find(Server server, Tables<MySqlLogSchema> tables) {
        String ours = server.database().address().database();
        Set<String> names = new HashSet<>(Set.of(ours.toLowerCase(Locale.ROOT)));
        tables.all().stream()
                .flatMap(table -> table.logSchema().stream())
                .flatMap(logSchema -> logSchema.cascades().stream())
                .map(MySqlLogSchema.Cascade::parent)
                .filter(parent -> !parent.database().equalsIgnoreCase(ours))
                .forEach(parent -> names.add(parent.table().toLowerCase(Locale.ROOT)));
        return server.database().call(session -> {
            List<String> grants = session.texts("show grants");
            boolean complete = grants.stream().anyMatch(SEES_ALL.asMatchPredicate())
                    && grants.stream().noneMatch(grant -> grant.startsWith("REVOKE"));
            if (complete) {
                List<Map.Entry<String, SqlTokens>> objects = session.query(
                        OBJECTS,
                        row -> Map.entry(
                                row.getString(1).toLowerCase(Locale.ROOT),
                                new SqlTokens(requireNonNullElse(row.getString(2), ""), true)));
                for (int known = 0; known < names.size(); ) {
                    known = names.size();
                    // A body that this login may not read is empty.
                    objects.stream()
                            .filter(object -> object.getValue().atEnd()
                                    || object.getValue().mentionsAny(names))
                            .forEach(object -> names.add(object.getKey()));
                }
            }
            return new IndirectWrites(names, complete, server.end(session).order());
        });
    }

    boolean mayLeadIn(SqlTokens statement) {
        return statement.mentionsAny(names) || statement.hasUnreadName();
    }
}
