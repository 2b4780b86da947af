package dev.landfall.engine.options;

import java.time.ZoneId;
import java.util.List;

/** The options that say which job a launch runs, and for which days. They belong to no one sync. */
public final class JobOptions {
    public static final Option<String> JOB =
            Option.text("job", "FILE", "A job file: Landfall's YAML, or DataX's JSON.");
    /** Its parser takes any text, since a parser's refusal is shown with the value, which may be a password. */
    public static final Option<String> VARIABLE = Option.many(
            "variable",
            "NAME=VALUE",
            Parsers::text,
            "Give a variable its value; repeatable. DataX's form, \"-Da=1 -Db=2\", works too.");

    public static final Option<ZoneId> ZONE = Option.one(
            "zone",
            "ZONE",
            Parsers::zone,
            "The zone whose yesterday is the variable bizdate. Default: the schedule's, or this machine's.");
    public static final Option<String> BACKFILL = Option.text(
            "backfill",
            "FROM..TO",
            "Run once for each of these days as bizdate, in order. Days that have been loaded so are skipped.");
    public static final Option<String> SAVE_JOB = Option.text(
            "save-job", "FILE", "Write the job to this YAML file, without its passwords, instead of running it.");

    public static final List<Option<?>> ALL = List.of(JOB, VARIABLE, ZONE, BACKFILL, SAVE_JOB);

    /** No one types this. The run's end is recorded when the whole of its job ends, so that a crash before that counts. */
    public static final Option<Boolean> ENDS_WITH_JOB = Option.flag("ends-with-job", "");

    private JobOptions() {}
}
