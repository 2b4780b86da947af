package dev.landfall.writer.postgres;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;

/**
 * Finds what users have attached to a table, such as indexes, constraints and views, and whether a table that takes its
 * place can be given all of it.
 */
final class TableDependencies {
    /**
     * Lists what is carried over rather than what is not, so that anything unforeseen keeps the table where it is: its
     * own types and indexes, plain constraints, grants by its owner, and views. Column options that start with pg_ are the server's own stamps, not a user's.
     */
    private static final String CARRIED = """
            select c.relkind = 'r' and c.relpersistence = 'p' and c.relreplident = 'd' and c.reloptions is null
               and c.reltablespace = 0 and c.reloftype = 0 and c.relam = (select oid from pg_am where amname = 'heap')
               and not (c.relispartition or c.relrowsecurity or c.relforcerowsecurity)
               and pg_get_userbyid(c.relowner) = current_user
               and not exists (select from pg_class where oid = c.reltoastrelid and reloptions is not null)
               and not exists (select from pg_inherits where inhrelid = c.oid)
               and not exists (select from pg_seclabel where objoid = c.oid and classoid = 'pg_class'::regclass)
               and not exists (select from pg_subscription_rel where srrelid = c.oid)
               and not exists (select from pg_publication_tables
                                where schemaname = ?::name and tablename = c.relname)
               and not exists (select from aclexplode(c.relacl) where grantor <> c.relowner)
               and not exists (select from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped
                                  and (attstattarget >= 0 or exists (select from unnest(attoptions) o where o !~ '^pg_')
                                       or exists (select from aclexplode(attacl) where grantor <> c.relowner)))
               and not exists (select from pg_index join pg_class i on i.oid = indexrelid where indrelid = c.oid
                                  and (indisclustered or not indisvalid or i.reltablespace <> 0 or i.reloptions is not null
                                       or obj_description(i.oid, 'pg_class') is not null))
               and not exists (
                 select from pg_depend d where d.refclassid = 'pg_class'::regclass and d.refobjid = c.oid
                    and not case d.classid
                      when 'pg_type'::regclass then d.deptype = 'i'
                      when 'pg_class'::regclass then exists (select from pg_class where oid = d.objid and relkind in ('i', 't'))
                      when 'pg_constraint'::regclass then exists (
                        select from pg_constraint where oid = d.objid and conrelid = c.oid and convalidated
                           and contype in ('p', 'u', 'c', 'n') and obj_description(oid, 'pg_constraint') is null)
                      when 'pg_rewrite'::regclass then exists (
                        select from pg_rewrite r join pg_class v on v.oid = ev_class where r.oid = d.objid
                           and rulename = '_RETURN' and v.relkind = 'v' and pg_has_role(v.relowner, 'usage'))
                      else false end)
              from pg_class c where c.oid = ?::regclass
            """;

    private static final String SHAPE = """
            select format('%I %s %s %s %s %L', attname, format_type(atttypid, atttypmod), attnotnull, attcollation,
                          attstorage, col_description(attrelid, attnum)), row_number() over (order by attnum)
              from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped
            union all
            select format('%I %s', conname, pg_get_constraintdef(oid)), 0
              from pg_constraint where conrelid = ?::regclass and contype = 'c'
            order by 2, 1
            """;

    private static final String INDEXES = """
            select i.relname, k.oid is not null, x.indisunique,
                   coalesce(pg_get_constraintdef(k.oid), substr(pg_get_indexdef(i.oid), 1 + length(format(
                     'CREATE %sINDEX %I ON %I.%I ', case when x.indisunique then 'UNIQUE ' end, i.relname, ?::text, ?::text))))
              from pg_index x join pg_class i on i.oid = x.indexrelid
              left join pg_constraint k on k.conindid = i.oid and k.conrelid = x.indrelid and k.contype in ('p', 'u')
             where x.indrelid = ?::regclass order by i.relname
            """;

    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** An index, or the key or unique constraint that has one, apart from its table. */
    record Index(String name, boolean constraint, boolean unique, String definition) {
        String createOn(String table, String newName) {
            return constraint
                    ? "alter table " + table + " add constraint " + newName + " " + definition
                    : "create " + (unique ? "unique " : "") + "index " + newName + " on " + table + " " + definition;
        }
    }

    private TableDependencies() {}

    static boolean canBeCarriedOver(Session session, TablePath table) {
        return session.test(CARRIED, table.schema(), SQL.quote(table));
    }

    /** The columns and checks, in a form that is equal for tables of the same shape. */
    static List<String> shape(Session session, TablePath table) {
        return session.texts(SHAPE, SQL.quote(table), SQL.quote(table));
    }

    static List<Index> indexes(Session session, TablePath table) {
        return session.query(
                INDEXES,
                row -> new Index(row.getString(1), row.getBoolean(2), row.getBoolean(3), row.getString(4)),
                table.schema(),
                table.name(),
                SQL.quote(table));
    }
}
