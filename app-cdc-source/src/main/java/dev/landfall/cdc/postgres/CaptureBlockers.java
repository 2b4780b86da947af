package dev.landfall.cdc.postgres;

import java.util.Set;

/**
 * The part of the query for {@link CatalogState} that tells why the log lacks a table's changes. It sees the table as
 * {@code c}, its publication as {@code p} and {@code r}, and the tables that hold its rows as {@code leaves}.
 */
final class CaptureBlockers {
    /** Every table in this catalog of Citus has its rows in shards, even a reference table or a local one. */
    static final String CITUS_TABLES = "pg_dist_partition";

    static final String HYPERTABLES = "_timescaledb_catalog.hypertable";

    private static final String CITUS = """
            when c.oid in (select logicalrelid::oid from pg_dist_partition) then
              'Citus keeps its rows in shards, whose changes the log does not have under its name. Leave it out with --exclude-table, and sync it by a cursor.'
            """;

    private static final String TIMESCALE = """
            when nspname = '_timescaledb_internal'
                or (nspname, c.relname) in (select schema_name, table_name from _timescaledb_catalog.hypertable) then
              'TimescaleDB keeps a hypertable''s rows in chunks, which it compresses and drops with no word of their rows in the log. Leave it out with --exclude-table, and sync it by a cursor.'
            """;

    private static final String ANY_SERVER = """
            when c.relkind not in ('r', 'p') or c.relispartition then
              'Only a table has changes of its own. Leave it out with --exclude-table.'
            when exists (select from pg_class where oid = any (leaves) and relkind = 'f') then (
              select format('Some of its rows are in the foreign table %s.%I, whose changes the log does not have. Leave it out with --exclude-table.',
                            relnamespace::regnamespace, relname)
              from pg_class where oid = any (leaves) and relkind = 'f' order by oid limit 1)
            when exists (select from pg_class where oid = any (leaves) and relpersistence <> 'p') then (
              select 'It is not logged. Run on the source:'
                || string_agg(format(' ALTER TABLE %s.%I SET LOGGED;', relnamespace::regnamespace, relname), '' order by oid)
              from pg_class where oid = any (leaves) and relpersistence <> 'p')
            when exists (select from pg_class leaf join pg_am on pg_am.oid = relam
                         where leaf.oid = any (leaves) and amname = 'columnar') then
              'The log does not have the rows of a columnar table. Leave it out with --exclude-table, and sync it by a cursor.'
            when exists (select from pg_index i where indrelid = c.oid and indisunique and not indimmediate
                         and (indisprimary or not exists (select from pg_index where indrelid = c.oid and indisprimary))) then
              'Its key is deferrable, so two rows can share one for a while. Make it NOT DEFERRABLE, or leave the table out.'
            when coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') is not null then
              'The publication has only some of its rows or columns. Publish all of it.'
            when row_security_active(c.oid) then
              format('Row security would hide rows from its copy. Run on the source: ALTER ROLE %I BYPASSRLS;', current_user)
            when c.relkind = 'p' and not p.pubviaroot then
              format('It is partitioned. Run on the source: ALTER PUBLICATION %I SET (publish_via_partition_root = true);', p.pubname)
            when exists (select from pg_class where oid = any (leaves) and relreplident <> c.relreplident) then
              'Its partitions have another replica identity than it has. Give them all the same.'
            """;

    private static final String GENERATED_COLUMNS = """
            else (
              select case when virtual then
                  format('Its replica identity has the virtual column %I, so PostgreSQL refuses its updates and deletes while it is published.'
                         ' Give it and any partitions a primary key and REPLICA IDENTITY DEFAULT, or make that column STORED.', attname)
                else
                  format('Its replica identity has the generated column %I, so PostgreSQL refuses its updates and deletes while it is published without that.'
                         ' Run on the source: ALTER PUBLICATION %I SET (publish_generated_columns = stored);', attname, p.pubname) end
              from (""" + KeyGuard.GENERATED_IDENTITY + """
              ) generated
              where generated.oid = any (leaves) and (virtual or to_jsonb(p) ->> 'pubgencols' <> 's')
              order by virtual desc, attname limit 1)
            """;

    private CaptureBlockers() {}

    /** @param catalogs those of the extensions' catalogs that the database has */
    static String sql(Set<String> catalogs) {
        return "case "
                + (catalogs.contains(CITUS_TABLES) ? CITUS : "")
                + (catalogs.contains(HYPERTABLES) ? TIMESCALE : "")
                + ANY_SERVER
                + GENERATED_COLUMNS
                + "end";
    }
}
