package dev.landfall.engine.options;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.source.SqlZone;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that say which job a launch runs, and for which days. They belong to no one sync. */
public final class JobOptions {
    public static final Option<String> JOB = Option.text("job", "FILE", "A job file: Landfall's YAML, or DataX's JSON.")
            .in(OptionGroup.JOBS)
            .basic();

    /** Its parser takes any text, since a parser's refusal is shown with the value, which may be a password. */
    public static final Option<String> VARIABLE = Option.many(
                    "variable",
                    "NAME=VALUE",
                    Parsers::text,
                    "Give a variable its value; repeatable. DataX's form, \"-Da=1 -Db=2\", works too.")
            .in(OptionGroup.JOBS);

    public static final Option<String> BACKFILL = Option.text(
                    "backfill",
                    "FROM..TO",
                    "Run once for each of these days as bizdate, in order. Days that a backfill has loaded, or any run has appended, are skipped.")
            .in(OptionGroup.JOBS);

    public static final Option<String> SAVE_JOB = Option.text(
                    "save-job",
                    "FILE",
                    "Write the job to this YAML file, without its passwords, instead of running it.")
            .in(OptionGroup.JOBS)
            .basic();

    public static final List<Option<?>> ALL = List.of(JOB, VARIABLE, SourceOptions.ZONE, BACKFILL, SAVE_JOB);

    /** No one types this. The run's end is recorded when the whole of its job ends, so that a crash before that counts. */
    public static final Option<Boolean> ENDS_WITH_JOB = Option.flag("ends-with-job", "");

    /** A backfill sets this where a day's job selects only that day's rows, so that any earlier run of the job counts. */
    public static final Option<Boolean> APPENDS_ONCE = Option.flag("appends-once", "");

    /** No one types this either. A recorded job keeps its source's {@code ServerStamp} under it. */
    public static final Option<String> SOURCE_STAMP = Option.many("source-stamp", "", Parsers::text, "");

    private JobOptions() {}

    /** The zone that its target is to evaluate the job's SQL in; null for UTC. A slice must mean the same at both ends. */
    public static @Nullable SqlZone targetZone(Options options) {
        SqlZone zone = SourceOptions.sqlZone(options);
        boolean hasSql = Stream.of(LoadOptions.REPLACE_WHERE, LoadOptions.PRE_SQL, LoadOptions.POST_SQL)
                .anyMatch(options::has);
        ZoneId named = zone.named();
        return zone.local() || (hasSql && named != null && !named.normalized().equals(ZoneOffset.UTC)) ? zone : null;
    }
}
