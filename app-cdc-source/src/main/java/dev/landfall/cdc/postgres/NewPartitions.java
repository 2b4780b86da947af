package dev.landfall.cdc.postgres;

import dev.landfall.core.source.Selection;
import dev.landfall.jdbc.connection.Database;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The partitions of a table that may have come with rows, which the log does not have.
 *
 * @param unread those that no copy has begun on
 * @param copied those that the table's last copy was limited to; none if it was of the whole table
 */
record NewPartitions(Set<Long> unread, Set<Long> copied) {
    static final NewPartitions NONE = new NewPartitions(Set.of(), Set.of());

    /** The only partition of its table may have no condition. */
    private static final String CONDITIONS =
            "select coalesce(pg_get_partition_constraintdef(oid), 'true') from unnest(?::oid[]) oid";

    NewPartitions plus(Collection<Long> more) {
        return new NewPartitions(Stream.concat(unread.stream(), more.stream()).collect(Collectors.toSet()), copied);
    }

    NewPartitions beginCopy() {
        return new NewPartitions(Set.of(), unread);
    }

    /** The rows to copy. They are read through their table, since a partition has grants and a column order of its own. */
    Selection rows(Database database) {
        Object oids = copied.toArray(Long[]::new);
        return copied.isEmpty()
                ? Selection.ALL
                : new Selection(
                        database.call(session -> String.join(" or ", session.texts(CONDITIONS, oids))), List.of());
    }

    /**
     * Whether a partition has had its file and its place since a transaction wrote to it, so that it has lost no row unseen.
     *
     * @param file as {@link Facts#files} has it
     */
    static boolean isUnmovedSince(long partition, String file, int transaction) {
        long[] numbers =
                Stream.of(file.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return numbers[0] == partition
                && Arrays.stream(numbers).skip(1).allMatch(attached -> (int) attached - transaction <= 0);
    }
}
