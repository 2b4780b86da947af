package dev.landfall.cdc.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.jdbc.connection.Database;
import java.util.Optional;

/**
 * Event triggers that take a table out of Landfall's publications in the very statement that leaves it with no replica
 * identity, or with one that cannot be published. PostgreSQL refuses the updates and deletes of such a table while any
 * publication has them, and logs them only while one does; so nothing but a trigger can prevent the refusals.
 */
public record KeyGuard(Database database) {
    /** The guard asks this each time, since it outlives an upgrade of the server. */
    static final String FROM_VERSION_18 = "current_setting('server_version_num')::int >= 180000";

    /** The generated columns in each table's replica identity, which PostgreSQL 18 insists on publishing. */
    static final String GENERATED_IDENTITY = """
            select leaf.oid, relispartition, attname, attgenerated <> 's' as virtual from pg_attrdef
              join pg_attribute on (attrelid, attnum) = (adrelid, adnum) join pg_class leaf on leaf.oid = adrelid
            where %s and relkind = 'r' and attgenerated <> ''
              and (relreplident = 'f' or exists (
                select from pg_index where indrelid = leaf.oid and attnum = any (indkey[0:indnkeyatts - 1])
                  and case relreplident when 'd' then indisprimary when 'i' then indisreplident end))
            """.formatted(FROM_VERSION_18);

    /** The published tables that refuse updates and deletes, or have a partition that does. It takes no lock on any. */
    static final String REFUSING = """
            with recursive unfit (oid, partition, always) as (
              select oid, relispartition, true from pg_class c
              where relkind = 'r' and relreplident <> 'f' and not exists (
                select from pg_index where indrelid = c.oid and indimmediate and indisvalid
                  and case relreplident when 'd' then indisprimary when 'i' then indisreplident end)
              union
              select oid, relispartition, virtual from (
            %s  ) generated
              union
              select inhparent, relispartition, always from unfit
                join pg_inherits on inhrelid = unfit.oid and partition join pg_class parent on parent.oid = inhparent)
            select distinct nspname, relname, pubname from unfit
              join pg_publication_rel on prrelid = unfit.oid
              join pg_publication p on p.oid = prpubid and (always or to_jsonb(p) ->> 'pubgencols' <> 's')
              join pg_class c on c.oid = prrelid join pg_namespace n on n.oid = relnamespace
            """.formatted(GENERATED_IDENTITY.indent(4));

    private static final String UNPUBLISH =
            """
            for refusing in
            %s  where obj_description(p.oid, 'pg_publication') = '%s'
            loop
              execute format('alter publication %%I drop table only %%I.%%I', refusing.pubname, refusing.nspname, refusing.relname);
              raise notice '%%.%% has no replica identity that can be published, so Landfall cannot capture it for now', refusing.nspname, refusing.relname;
            end loop;
            """.formatted(REFUSING.indent(2), Publication.OWN).indent(2);

    /** The comment on the guard's function. The first version had none, and overlooked generated columns. */
    private static final String VERSION = "2";

    /** Whatever had these names goes first, since its owner could make it run anything as a superuser. */
    private static final String REMOVAL = """
            DROP FUNCTION IF EXISTS _landfall_guard.unpublish_keyless() CASCADE;
            DROP SCHEMA IF EXISTS _landfall_guard;
            """;

    private static final String INSTALLATION = REMOVAL + """
            CREATE SCHEMA _landfall_guard;
            CREATE FUNCTION _landfall_guard.unpublish_keyless() RETURNS event_trigger LANGUAGE plpgsql
            SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '2s' AS $$
            declare
              refusing record;
            begin
              if tg_event = 'sql_drop' then
                if not exists (select from pg_event_trigger_dropped_objects() where object_type = 'index' and not is_temporary) then
                  return;
                end if;
              elsif not exists (
                  select from pg_event_trigger_ddl_commands() join pg_class on oid = objid
                  where relpersistence <> 't' and (relispartition or tg_tag = 'ALTER TABLE')) then
                return;
              end if;
            %1$s\
            exception when others then
              raise warning 'Landfall could not look for tables that have lost their replica identity: %%', sqlerrm;
            end $$;
            REVOKE ALL ON FUNCTION _landfall_guard.unpublish_keyless() FROM PUBLIC;
            COMMENT ON FUNCTION _landfall_guard.unpublish_keyless() IS '%2$s';
            CREATE EVENT TRIGGER landfall_guard_alter ON ddl_command_end WHEN TAG IN ('ALTER TABLE', 'CREATE TABLE', 'CREATE SCHEMA')
              EXECUTE FUNCTION _landfall_guard.unpublish_keyless();
            CREATE EVENT TRIGGER landfall_guard_drop ON sql_drop EXECUTE FUNCTION _landfall_guard.unpublish_keyless();
            ALTER EVENT TRIGGER landfall_guard_alter ENABLE ALWAYS;
            ALTER EVENT TRIGGER landfall_guard_drop ENABLE ALWAYS;
            DO $$
            declare
              refusing record;
            begin
              perform pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
            %1$s\
            end $$;
            """.formatted(UNPUBLISH, VERSION);

    /** The statements that install it, or else remove it. */
    public static String statements(boolean install) {
        return install ? INSTALLATION : REMOVAL;
    }

    public void set(boolean install) {
        try {
            database.transact(session -> session.execute("set transaction read write; " + statements(install)));
        } catch (LandfallException e) {
            throw e.kind() != LandfallException.Kind.USAGE
                    ? e
                    : LandfallException.usage(
                            "The guard takes a superuser. %s Log in as one, or have one run what %s prints."
                                    .formatted(e.getMessage(), SyncOptions.DRY_RUN));
        }
    }

    /** For a database that is about to get a publication of Landfall's. Tells whether the guard is new there. */
    boolean require() {
        if (isSufficient()) {
            return false;
        }
        try {
            set(true);
            return true;
        } catch (LandfallException e) {
            if (isSufficient()) {
                // Another job has been quicker.
                return false;
            }
            throw e.kind() != LandfallException.Kind.USAGE
                    ? e
                    : LandfallException.usage("""
      PostgreSQL refuses the updates and deletes of a published table that loses its key, and this login cannot install the guard against that. Do one of these:
        Have a superuser run 'landfall capture guard' on the source, or the SQL that it prints with %s.
        Accept the risk, with %s.
        Keep a publication yourself, and pass %s landfall: %s""".formatted(
                                    SyncOptions.DRY_RUN,
                                    PostgresCaptureOptions.UNGUARDED,
                                    PostgresCaptureOptions.PUBLICATION,
                                    Publication.usersOwn(database)));
        }
    }

    /** Replaces an earlier release's guard if this login may. Returns what the user should know of that. */
    Optional<String> upgrade() {
        if (!isInstalled() || isCurrent()) {
            return Optional.empty();
        }
        try {
            set(true);
            return Optional.of("The source's guard has been upgraded.");
        } catch (LandfallException e) {
            return isSufficient()
                    ? Optional.empty()
                    : Optional.of(
                            "The source's guard is an earlier release's, and this login could not replace it. If a table with REPLICA IDENTITY FULL gets a virtual column, PostgreSQL refuses its updates and deletes until a running capture notices. Have a superuser run 'landfall capture guard'.");
        }
    }

    /** Before PostgreSQL 18, the first version does all that is needed. */
    private boolean isSufficient() {
        return isInstalled() && (isCurrent() || !database.call(session -> session.test("select " + FROM_VERSION_18)));
    }

    private boolean isCurrent() {
        return database.call(session -> session.test(
                "select exists (select from pg_event_trigger where evtname = 'landfall_guard_alter' and obj_description(evtfoid, 'pg_proc') = ?)",
                VERSION));
    }

    /** Whether the database has a publication of Landfall's, and no guard. */
    boolean isMissed() {
        return !isInstalled()
                && database.call(session -> session.test(
                        "select exists (select from pg_publication where obj_description(oid, 'pg_publication') = ?)",
                        Publication.OWN));
    }

    private boolean isInstalled() {
        return database.call(
                session -> session.test(
                        "select count(*) = 2 from pg_event_trigger where evtname in ('landfall_guard_alter', 'landfall_guard_drop') and evtenabled <> 'D'"));
    }
}
