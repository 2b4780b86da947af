package dev.landfall.connector.option;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.source.SqlZone;
import java.time.ZoneId;
import java.util.List;

/** The options that make a source of a driver, of a query, or of several shards. */
public final class SourceOptions {
    public static final Option<String> DRIVER = many(
                    "driver", "FILE.jar", "The JDBC driver for a jdbc: source, or a jar that it needs; repeatable.")
            .in(OptionGroup.QUERIES);
    public static final Option<String> USER = Option.text(
                    "source-user", "NAME", "Who logs in to the source, where its URL does not say.")
            .in(OptionGroup.LOGINS);
    public static final Option<String> QUERY = Option.text(
                    "query", "SELECT", "Read this query's result instead of tables. Needs --target-table.")
            .in(OptionGroup.QUERIES)
            .basic();
    public static final Option<String> UNION = many(
                    "union",
                    "[N:]SELECT",
                    "A further query, whose rows join those of --query by position; repeatable. With 2: in front it runs in the first --shard, and so on.")
            .in(OptionGroup.QUERIES);
    public static final Option<String> MERGE = many(
                    "merge",
                    "[NAME=]PATTERN",
                    "Make one table of all that match, such as orders_* or orders=orders_??; repeatable.")
            .in(OptionGroup.QUERIES);

    /** Its values may hold passwords, as the source's URL may. */
    public static final Option<String> SHARD = many(
                    "shard",
                    "URL",
                    "Another database, whose tables merge with the source's of the same name; repeatable.")
            .in(OptionGroup.QUERIES);

    /** A database's place among the source and the shards, from 0, then a space and a URL to try if it cannot be opened. Only a job file has this, and nothing shows or stores it. */
    public static final Option<String> FALLBACK = many("fallback", "URL", "");

    public static final Option<ZoneId> ZONE = Option.one(
                    "zone",
                    "ZONE",
                    Parsers::zone,
                    "The zone in which views and the job's SQL are evaluated, and whose yesterday is the variable bizdate. Default: the source's own for SQL; the schedule's or this machine's for bizdate.")
            .in(OptionGroup.JOBS);

    /** Those that the engine obeys for any source that speaks SQL. A connector that takes a driver or a user declares it. */
    public static final List<Option<?>> ALL = List.of(QUERY, UNION, MERGE, SHARD);

    /** Those that decide which rows a table has, and hold no secret. */
    public static final List<Option<?>> SELECTING = List.of(QUERY, UNION, MERGE);

    private SourceOptions() {}

    private static Option<String> many(String name, String label, String description) {
        return Option.many(name, label, Parsers::text, description);
    }

    /** The further shards, each with no password but its URL's or its connection's own. */
    public static List<Endpoint> shards(Options options) {
        return options.all(SHARD).stream()
                .map(url -> Connections.local().resolve(Endpoint.Role.SOURCE, url))
                .toList();
    }

    /** The zone that a sync's source is to evaluate SQL in. */
    public static SqlZone sqlZone(Options options) {
        ZoneId local = MappingOptions.localZone(options);
        return local != null
                ? new SqlZone(local, true)
                : new SqlZone(options.get(ZONE).orElse(null), false);
    }
}
