package dev.landfall.writer.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets a COPY go on past rows that break the staging table's checks, and reports which rows those were. Without it,
 * each such row undoes its COPY, and the good rows before it are sent again. The filter only finds suspects; each is
 * then tried alone, and the checks themselves decide.
 */
record CheckFilter(Session session, String condition) {
    /**
     * Notes the line that COPY is at, and says not to keep it. When it can note no more, it leaves the row to the checks.
     * A volatile function would make COPY insert row by row.
     */
    private static final String FUNCTION = """
            create or replace function pg_temp._landfall_keeps() returns boolean language plpgsql stable as $$
            declare
              place text;
              noted text := current_setting('landfall.set_aside');
            begin
              get diagnostics place = pg_context;
              place := substring(place from 'COPY _landfall_stage_[0-9]+, line ([0-9]+)');
              if place is null or length(noted) > 8000 then
                return true;
              end if;
              perform set_config('landfall.set_aside', noted || place || ' ', true);
              return false;
            end $$;
            set local landfall.set_aside = ''
            """;

    /** COPY's condition can name no system column. */
    private static final String CHECKS = """
            select '(' || pg_get_expr(conbin, conrelid) || ')' from pg_constraint
            where conrelid = ?::regclass and contype = 'c' and convalidated and 0 < all (conkey) order by conname
            """;

    /**
     * Installs a filter for the rest of the session's transaction. Returns null if the table has no checks, or this
     * login may not create or use the filter.
     */
    static @Nullable CheckFilter install(Session session, StagingTable stage) {
        List<String> checks = session.texts(CHECKS, stage.name());
        if (checks.isEmpty()) {
            return null;
        }
        String condition = "case when (" + String.join(" and ", checks)
                + ") is false then pg_temp._landfall_keeps() else true end";
        try {
            // A check may use a function or type in a schema that this login may not name.
            session.execute("savepoint sieving; %s; select from %s where %s limit 0; release sieving"
                    .formatted(FUNCTION, stage.name(), condition));
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            session.execute("rollback to sieving; release sieving");
            return null;
        }
        return new CheckFilter(session, condition);
    }

    /** The rows, from 0, that were set aside since this was last asked. */
    List<Integer> take() {
        String lines = session.texts("select current_setting('landfall.set_aside'); set local landfall.set_aside = ''")
                .get(0);
        return Pattern.compile("\\d+")
                .matcher(lines)
                .results()
                .map(line -> Integer.parseInt(line.group()) - 1)
                .distinct()
                .toList();
    }
}
