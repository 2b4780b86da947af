package dev.landfall.engine.source;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source whose only table has the rows of several queries, whose columns are matched by position. */
record UnionSource(List<Source> databases, TablePath path, List<Query> queries) implements Source {
    private static final Pattern NUMBERED = Pattern.compile("(?s)(\\d{1,4}): *(.*)");

    /** @param database its place among the source and the shards, from 0 */
    record Query(int database, String select) {}

    static UnionSource of(List<Source> databases, TablePath path, Options options) {
        List<Query> queries = new ArrayList<>(
                List.of(new Query(0, options.get(SourceOptions.QUERY).orElseThrow())));
        for (String typed : options.all(SourceOptions.UNION)) {
            Matcher parts = NUMBERED.matcher(typed);
            queries.add(
                    parts.matches()
                            ? new Query(Integer.parseInt(parts.group(1)) - 1, parts.group(2))
                            : new Query(0, typed));
        }
        if (!queries.stream()
                .map(Query::database)
                .collect(Collectors.toSet())
                .equals(IntStream.range(0, databases.size()).boxed().collect(Collectors.toSet()))) {
            throw LandfallException.usage(
                    "Each %s needs a %s that starts with its number, from 2: for the first; and each number needs its shard."
                            .formatted(SourceOptions.SHARD, SourceOptions.UNION));
        }
        return new UnionSource(databases, path, queries);
    }

    @Override
    public String name() {
        return databases.get(0).name();
    }

    @Override
    public String identity() {
        return databases.stream().map(Source::identity).collect(joining(" "));
    }

    @Override
    public List<SourceTable> tables() {
        return List.of(new SourceTable(path, SourceTable.Kind.TABLE));
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        return new UnionScan(queries.stream()
                .map(query -> databases.get(query.database()).query(path, query.select(), selection))
                .toList());
    }

    @Override
    public void release() {
        databases.forEach(Source::release);
    }

    @Override
    public void close() {
        databases.forEach(Source::close);
    }
}
