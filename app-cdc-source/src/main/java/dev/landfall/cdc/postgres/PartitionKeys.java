package dev.landfall.cdc.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;

/**
 * What identifies the rows of a partitioned table whose replica identity is not a primary key of its own.
 *
 * @param shared the columns of the key that every partition has; empty if one has none, or another
 * @param routing the columns that decide which partition a row is in
 */
record PartitionKeys(List<String> shared, List<String> routing) {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** Part of the query for {@link CatalogState}. Each column of a partition key depends internally on its table. */
    static final String QUERY = """
            case when c.relkind = 'p' and not (c.relreplident = 'd' and exists (
                select from pg_index where indrelid = c.oid and indisprimary and indisvalid)) then json_build_object(
              'shared', (
                select case count(distinct key) when 1 then min(key) else '{}' end from pg_class leaf, lateral (select array(
                  select attname::text from pg_index, pg_attribute
                  where indrelid = leaf.oid and attrelid = leaf.oid and attnum = any (indkey[0:indnkeyatts - 1])
                    and indimmediate and indisvalid and case leaf.relreplident when 'i' then indisreplident
                      when 'n' then false else indisprimary end order by 1) as key) keys
                where leaf.oid = any (leaves)),
              'routing', array(
                select distinct attname from pg_depend join pg_attribute on (attrelid, attnum) = (objid, objsubid)
                where classid = 'pg_class'::regclass and objid = any (parents) and refobjid = objid and deptype = 'i'
                order by 1)) end
            """;

    /** Throws if two partitions have a row with the same key, which nothing in the source prevents. */
    static void checkUnique(Database database, TableSchema table) {
        String key = SQL.quoteAll(table.key());
        if (database.call(session -> session.test("select exists (select from %s group by %s having count(*) > 1)"
                .formatted(SQL.quote(table.path()), key)))) {
            throw LandfallException.failed(
                    "Two of its partitions have a row with the same (%s), and the log does not tell which of them is changed. On the source, give the table and each partition REPLICA IDENTITY FULL, and make the columns that it is partitioned by NOT NULL."
                            .formatted(String.join(", ", table.key())));
        }
    }
}
