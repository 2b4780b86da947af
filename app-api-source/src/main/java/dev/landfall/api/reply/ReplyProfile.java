package dev.landfall.api.reply;

import dev.landfall.formats.record.Format;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an API's good replies have looked, by which one of another kind is known for an error.
 *
 * @param records the path to the list
 * @param fields the names of the reply's outermost fields
 * @param columns the names of the records' fields
 */
public record ReplyProfile(
        @Nullable Format format, @Nullable String records, Set<String> fields, Set<String> columns) {
    public static final ReplyProfile NONE = new ReplyProfile(null, null, Set.of(), Set.of());

    ReplyProfile with(Format newFormat, @Nullable String newRecords, Collection<String> moreFields) {
        return new ReplyProfile(newFormat, newRecords, joined(fields, moreFields), columns);
    }

    ReplyProfile withColumns(Collection<String> more) {
        return new ReplyProfile(format, records, fields, joined(columns, more));
    }

    private static Set<String> joined(Set<String> known, Collection<String> more) {
        return Stream.concat(known.stream(), more.stream())
                .distinct()
                .limit(100)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
