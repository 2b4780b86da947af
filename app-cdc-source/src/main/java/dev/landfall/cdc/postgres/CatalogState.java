package dev.landfall.cdc.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.TablePath;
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
 * @param unpublished the generated columns that the log leaves out
 * @param partitionKeys null unless it is partitioned, and its replica identity is not a primary key of its own
 * @param children the tables that inherit from it directly, other than as partitions
 * @param publishedByName false if the publication has it only among all tables, or those of its schema; null in format 1
 */
record CatalogState(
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
        @Nullable String obstacle,
        List<String> unpublished,
        @Nullable PartitionKeys partitionKeys,
        List<TablePath> children,
        @Nullable Boolean publishedByName) {
    CatalogState {
        // Format 1 has neither.
        unpublished = requireNonNullElse(unpublished, List.of());
        children = requireNonNullElse(children, List.of());
    }

    /**
     * @param filled whether rows that are older than the column have a value in it
     * @param version differs whenever the column has been altered
     * @param labels those of the enums within its type, each with its number, and the attributes of each composite type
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
                    with recursive types (oid) as (
                      select atttypid union
                      select part from types join pg_type t on t.oid = types.oid, unnest(array[typelem, typbasetype] || array(
                        select atttypid from pg_attribute where attrelid = typrelid and attnum > 0 union all
                        select rngsubtype from pg_range where rngtypid = t.oid)) part
                      where part >= 16384)
                    select e.oid || ' ' || enumlabel from types join pg_enum e on enumtypid = types.oid union all
                    select t.oid || ' ' || array(select attnum from pg_attribute
                      where attrelid = typrelid and attnum > 0 and not attisdropped order by 1)::text
                    from types join pg_type t on t.oid = types.oid and typtype = 'c' order by 1) end)
                from pg_attribute a where attrelid = c.oid and attnum > 0 and not attisdropped order by attnum),
              'numbered', c.relnatts,
              'partitioned', c.relkind = 'p',
              'fullIdentity', c.relreplident = 'f',
              'identity', array(
                select attname from pg_index, pg_attribute
                where indrelid = c.oid and attrelid = c.oid and attnum = any (indkey[0:indnkeyatts - 1])
                  and indimmediate and indisvalid
                  and case c.relreplident when 'd' then indisprimary when 'i' then indisreplident end order by attnum),
              'indexes', array(
                select concat_ws(' ', indkey, indisprimary, indisvalid) from pg_index
                where indrelid = c.oid and indisunique order by 1)::text,
              'files', coalesce(files, '{}'),
              'membership', p.xmin::text || ' ' || case when r.oid is not null then r.oid::text when puballtables then p.oid::text
                when exists (select from pg_publication_tables t
                             where (t.pubname, schemaname, tablename) = (p.pubname, nspname, c.relname)) then %s::text end,
              'publishedByName', r.oid is not null,
              'obstacle', %s,
              'unpublished', array(
                select attname from pg_attribute where attrelid = c.oid and attgenerated <> '' and not attisdropped
                  and (attgenerated <> 's' or to_jsonb(p) ->> 'pubgencols' is distinct from 's') order by attnum),
              'partitionKeys', %s,
              'children', array(
                select json_build_object('schema', s.nspname, 'name', d.relname)
                from pg_inherits join pg_class d on d.oid = inhrelid join pg_namespace s on s.oid = d.relnamespace
                where inhparent = c.oid and c.relkind = 'r' and d.relpersistence <> 't' order by d.oid))
            from pg_class c join pg_namespace n on n.oid = relnamespace
            join unnest(?::text[], ?::text[]) wanted (schema, name) on (nspname, c.relname) = (schema::name, name::name)
            left join pg_publication p on pubname = ?::name
            left join pg_publication_rel r on prpubid = p.oid and prrelid = c.oid,
            lateral (with recursive tree (oid, kind, file, attached) as (
                  select c.oid, c.relkind, c.relfilenode, '' union all
                  select inhrelid, relkind, relfilenode, attached || ' ' || i.xmin::text
                  from tree join pg_inherits i on inhparent = tree.oid and kind = 'p' join pg_class child on child.oid = inhrelid)
                select coalesce(array_agg(oid) filter (where kind <> 'p'), '{}') as leaves,
                  array_agg(oid) filter (where kind = 'p') as parents,
                  json_object_agg(oid, file::text || attached) filter (where kind <> 'p') as files
                from tree) tree
            """;

    /** From PostgreSQL 15 on, a publication can have whole schemas. */
    private static final String PUBLISHED_SCHEMAS = "pg_publication_namespace";

    private static final String SCHEMA_MEMBERSHIP =
            "coalesce((select oid from pg_publication_namespace where (pnpubid, pnnspid) = (p.oid, n.oid)), p.oid)";

    private static final String OPTIONAL_CATALOGS = """
            select oid::regclass::text from pg_class
            where relname in ('pg_publication_namespace', 'pg_dist_partition', 'hypertable')
            """;

    /** Those of the tables that exist. */
    static Map<TablePath, CatalogState> of(Session session, List<TablePath> tables, String publication) {
        Set<String> catalogs = Set.copyOf(session.texts(OPTIONAL_CATALOGS));
        return session
                .query(
                        QUERY.formatted(
                                catalogs.contains(PUBLISHED_SCHEMAS) ? SCHEMA_MEMBERSHIP : "p.oid",
                                CaptureBlockers.sql(catalogs),
                                PartitionKeys.QUERY),
                        row -> JsonMapper.shared().readValue(row.getString(1), CatalogState.class),
                        tables.stream().map(TablePath::schema).toArray(String[]::new),
                        tables.stream().map(TablePath::name).toArray(String[]::new),
                        publication)
                .stream()
                .collect(Collectors.toMap(CatalogState::path, catalogState -> catalogState));
    }

    /** The table before it had the columns from that place on. */
    CatalogState firstColumns(int count) {
        return with(
                path, attributes.subList(0, count), attributes.get(count - 1).number(), files, membership);
    }

    CatalogState withPath(TablePath renamed) {
        return with(renamed, attributes, numbered, files, membership);
    }

    CatalogState withFiles(Map<Long, String> others) {
        return with(path, attributes, numbered, others, membership);
    }

    /** Returns the same state after a change to the publication that has left no gap in the log. */
    CatalogState after(Publication.Upgrade upgrade) {
        String before = upgrade.versionBefore() + " ";
        return membership == null || !membership.startsWith(before)
                ? this
                : with(
                        path,
                        attributes,
                        numbered,
                        files,
                        upgrade.versionAfter() + " " + membership.substring(before.length()));
    }

    private CatalogState with(
            TablePath newPath,
            List<Attribute> newAttributes,
            int newNumbered,
            Map<Long, String> newFiles,
            @Nullable String newMembership) {
        return new CatalogState(
                oid,
                newPath,
                newAttributes,
                newNumbered,
                partitioned,
                fullIdentity,
                identity,
                indexes,
                newFiles,
                newMembership,
                obstacle,
                unpublished,
                partitionKeys,
                children,
                publishedByName);
    }

    /** The columns whose old values the log has for a row that is deleted. */
    List<String> loggedColumns() {
        List<String> logged = partitionKeys == null ? identity : partitionKeys.shared();
        return attributes.stream()
                .map(Attribute::name)
                .filter(name -> fullIdentity || logged.contains(name))
                .toList();
    }

    /** The key by which changes are applied: the table's own if the log has that, and otherwise what the log does have. */
    List<String> key(List<String> own) {
        if (!own.isEmpty() && loggedColumns().containsAll(own)) {
            return own;
        } else if (!fullIdentity) {
            return loggedColumns();
        } else if (partitionKeys == null || partitionKeys.shared().isEmpty()) {
            return List.of();
        }
        // With the columns that choose the partition, the partitions' key is unique in the whole table.
        return attributes.stream()
                .filter(column -> partitionKeys.shared().contains(column.name())
                        || (column.required() && partitionKeys.routing().contains(column.name())))
                .map(Attribute::name)
                .toList();
    }

    /** Whether a new column has the name of one that was dropped. */
    boolean hasReplacedColumnOf(CatalogState earlier) {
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
