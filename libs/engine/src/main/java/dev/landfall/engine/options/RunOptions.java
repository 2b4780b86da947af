package dev.landfall.engine.options;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.row.RowLimit;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** The options that say how the engine conducts a run. No connector reads them. */
public final class RunOptions {
    public static final Option<String> SERIES = Option.text(
                    "series",
                    "NAME",
                    "Runs of one series are one job, though each selects other rows. Default: a job that uses bizdate is one.")
            .in(OptionGroup.TABLES);

    public static final Option<RowLimit> MAX_REJECTS = Option.one(
                    "max-rejects",
                    "LIMIT",
                    RowLimit::parse,
                    "Rows of a table that may be rejected, as a count (25) or a percentage (0.5%). Past it the table is not"
                            + " published.")
            .withDefault("0", ", or no limit with --follow")
            .in(OptionGroup.TABLES)
            .basic();

    public static final Option<Duration> RESUME_WITHIN = Option.one(
                    "resume-within",
                    "TIME",
                    Parsers::duration,
                    "How long after an interruption its finished splits are kept; 0 always starts over.")
            .withDefault("1h")
            .in(OptionGroup.SPEED);

    public static final Option<Duration> TIMEOUT = Option.one(
                    "timeout", "TIME", Parsers::duration, "Break the run off after this long. Default: no limit.")
            .in(OptionGroup.SPEED);

    public static final Option<InetSocketAddress> METRICS_PORT = Option.one(
                    "metrics-port",
                    "[ADDRESS:]PORT",
                    Parsers::listener,
                    "With --follow, serve /health and Prometheus's /metrics here. The address is 127.0.0.1 unless given.")
            .in(OptionGroup.SPEED);

    public static final List<Option<?>> ALL = List.of(SERIES, MAX_REJECTS, RESUME_WITHIN, TIMEOUT, METRICS_PORT);

    private RunOptions() {}

    public static RowLimit rejectLimit(Options options) {
        return options.isOn(CursorOptions.FOLLOW)
                ? options.get(MAX_REJECTS).orElse(RowLimit.ANY)
                : options.value(MAX_REJECTS);
    }
}
