package dev.landfall.cdc.postgres;

import dev.landfall.connector.source.Selection;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of a table that may have been attached with rows, which the log does not have.
 *
 * @param unread the partitions whose copy has not begun
 * @param copied the partitions that the table's last copy was limited to; empty if it copied the whole table
 * @param unsureUntil the position up to which the log may have rows that such a partition has since lost without a
 *     logged delete
 */
record NewPartitions(Set<Long> unread, Set<Long> copied, long unsureUntil) {
    static final NewPartitions NONE = new NewPartitions(Set.of(), Set.of(), 0);

    /** The only partition of its table may have no condition. */
    private static final String CONDITIONS =
            "select coalesce(pg_get_partition_constraintdef(oid), 'true') from unnest(?::oid[]) oid";

    /** No DDL alters a system column. */
    private static final String MAKER =
            "select xmin::text::int8 from pg_attribute where attrelid = ?::oid and attname = 'ctid'";

    NewPartitions plus(Collection<Long> more) {
        return new NewPartitions(
                Stream.concat(unread.stream(), more.stream()).collect(Collectors.toSet()), copied, unsureUntil);
    }

    NewPartitions beginCopy() {
        return new NewPartitions(Set.of(), unread, unsureUntil);
    }

    /** The rows to copy. They are read through their table, since a partition has grants and a column order of its own. */
    Selection rows(Database database, List<String> key) {
        Object oids = copied.toArray(Long[]::new);
        return new Selection(
                copied.isEmpty()
                        ? null
                        : database.call(session -> String.join(" or ", session.texts(CONDITIONS, oids))),
                key);
    }

    /**
     * Takes note that a transaction has written to a partition which nobody was watching. It has surely kept its rows only
     * if an earlier transaction made it, in the place and the file that it still has.
     *
     * @param file as {@link CatalogState#files} has just had it; null if the partition is gone
     */
    NewPartitions writtenUnseen(Session session, long partition, @Nullable String file, int transaction) {
        boolean unmoved = session.first(MAKER, row -> row.getLong(1), partition)
                .filter(maker -> (partition + " " + maker).equals(file) && maker.intValue() - transaction < 0)
                .isPresent();
        return new NewPartitions(
                        unread,
                        copied,
                        unmoved ? unsureUntil : session.number("select pg_current_wal_insert_lsn() - '0/0'"))
                .plus(file == null ? List.of() : List.of(partition));
    }
}
