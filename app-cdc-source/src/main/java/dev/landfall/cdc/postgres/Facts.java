package dev.landfall.cdc.postgres;

import dev.landfall.core.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the catalog says of a table, as far as it shows changes that the log does not.
 *
 * @param numbered how many columns it has ever had
 * @param identity the columns by which the log tells which row is updated or deleted
 * @param indexes differs whenever its unique indexes do
 * @param files for the table, or each of its partitions, what differs whenever its rows are in another file or it has been attached anew
 * @param membership differs whenever it has been put in the publication anew, or that has been altered; null if it is not in it
 * @param obstacle why the log does not have its changes; null if it has
 */
record Facts(
        long oid,
        TablePath path,
        List<Attribute> attributes,
        int numbered,
        boolean partitioned,
        boolean fullIdentity,
        List<String> identity,
        String indexes,
        Map<Long, String> files,
        @Nullable String membership,
        @Nullable String obstacle) {
    /**
     * @param filled whether rows that are older than the column have a value in it
     * @param version differs whenever the column has been altered
     * @param labels those of its enum, each with its number
     */
    record Attribute(
            int number,
            String name,
            long type,
            int modifier,
            boolean required,
            boolean generated,
            boolean filled,
            String version,
            List<String> labels) {}

    /** It takes no lock on any table. */
    private static final String QUERY = """
            select json_build_object(
              'oid', c.oid::int8,
              'path', json_build_object('schema', nspname, 'name', c.relname),
              'attributes', array(
                select json_build_object(
                  'number', attnum, 'name', attname, 'type', atttypid::int8, 'modifier', atttypmod, 'required', attnotnull,
                  'generated', attgenerated <> '', 'version', a.xmin::text,
                  'filled', atthasmissing or (c.relkind = 'p' and exists (
                    select from pg_attribute where attrelid = any (leaves) and attname = a.attname and atthasmissing)),
                  'labels', case when atttypid < 16384 then '{}' else array(
                    select e.oid || ' ' || enumlabel from pg_type t, pg_enum e
                    where t.oid = atttypid and enumtypid in (t.oid, t.typelem, t.typbasetype) order by 1) end)
                from pg_attribute a where attrelid = c.oid and attnum > 0 and not attisdropped order by attnum),
              'numbered', c.relnatts,
              'partitioned', c.relkind = 'p',
              'fullIdentity', c.relreplident = 'f',
              'identity', array(
                select attname from pg_index, pg_attribute
                where indrelid = c.oid and attrelid = c.oid and attnum = any (indkey) and indimmediate and indisvalid
                  and case c.relreplident when 'd' then indisprimary when 'i' then indisreplident end order by attnum),
              'indexes', array(
                select concat_ws(' ', indkey, indisprimary, indisvalid) from pg_index
                where indrelid = c.oid and indisunique order by 1)::text,
              'files', coalesce(files, '{}'),
              'membership', p.xmin::text || ' ' || case when r.oid is not null then r.oid::text when puballtables then p.oid::text
                when exists (select from pg_publication_tables t
                             where (t.pubname, schemaname, tablename) = (p.pubname, nspname, c.relname)) then p.oid::text end,
              'obstacle', case
                when c.relkind not in ('r', 'p') or c.relispartition then
                  'Only a table has changes of its own. Leave it out with --exclude-table.'
                when exists (select from pg_class where oid = any (leaves) and (relpersistence <> 'p' or relkind <> 'r')) then
                  format('It is not logged. Run on the source: ALTER TABLE %I.%I SET LOGGED;', nspname, c.relname)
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
                  'Its partitions have another replica identity than it has. Give them all the same.' end)
            from pg_class c join pg_namespace n on n.oid = relnamespace
            join unnest(?::text[], ?::text[]) wanted (schema, name) on (nspname, c.relname) = (schema::name, name::name)
            left join pg_publication p on pubname = ?::name
            left join pg_publication_rel r on prpubid = p.oid and prrelid = c.oid,
            lateral (with recursive tree (oid, kind, file, attached) as (
                  select c.oid, c.relkind, c.relfilenode, '' union all
                  select inhrelid, relkind, relfilenode, attached || ' ' || i.xmin::text
                  from tree join pg_inherits i on inhparent = tree.oid and kind = 'p' join pg_class child on child.oid = inhrelid)
                select coalesce(array_agg(oid), '{}') as leaves, json_object_agg(oid, file::text || attached) as files
                from tree where kind <> 'p') tree
            """;

    /** Those of the tables that exist. */
    static Map<TablePath, Facts> of(Session session, List<TablePath> tables, String publication) {
        return session
                .query(
                        QUERY,
                        row -> JsonMapper.shared().readValue(row.getString(1), Facts.class),
                        tables.stream().map(TablePath::schema).toArray(String[]::new),
                        tables.stream().map(TablePath::name).toArray(String[]::new),
                        publication)
                .stream()
                .collect(Collectors.toMap(Facts::path, facts -> facts));
    }

    /** The table before it had the columns from that place on. */
    Facts firstColumns(int count) {
        return new Facts(
                oid,
                path,
                attributes.subList(0, count),
                attributes.get(count - 1).number(),
                partitioned,
                fullIdentity,
                identity,
                indexes,
                files,
                membership,
                obstacle);
    }

    Facts withPath(TablePath renamed) {
        return new Facts(
                oid,
                renamed,
                attributes,
                numbered,
                partitioned,
                fullIdentity,
                identity,
                indexes,
                files,
                membership,
                obstacle);
    }

    Facts withFiles(Map<Long, String> others) {
        return new Facts(
                oid,
                path,
                attributes,
                numbered,
                partitioned,
                fullIdentity,
                identity,
                indexes,
                others,
                membership,
                obstacle);
    }

    /** Whether a new column has the name of one that was dropped. */
    boolean hasReplacedColumnOf(Facts earlier) {
        Set<String> dropped = earlier.attributes.stream()
                .filter(old -> attribute(old.number()).isEmpty())
                .map(Attribute::name)
                .collect(Collectors.toSet());
        return attributes.stream().anyMatch(column -> dropped.contains(column.name()));
    }

    Optional<Attribute> attribute(int number) {
        return attributes.stream()
                .filter(attribute -> attribute.number() == number)
                .findFirst();
    }
}
