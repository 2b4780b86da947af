package dev.landfall.files.source;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Parsers;
import java.time.Duration;
import java.util.List;

/** The options that say which files are loaded, and when. */
public final class FileOptions {

    /** Which of the newest day's files replace a table. */
    public enum SameDay {
        ALL,
        LAST
    }

    public static final Option<Duration> SETTLE = Option.one(
                    "settle",
                    "TIME",
                    Parsers::duration,
                    "How long a file must have been left alone before it is loaded.")
            .withDefault("3s", ", or 0 with --done-marker");
    public static final Option<String> DONE_MARKER = Option.text(
                    "done-marker",
                    "NAME",
                    "Load a file only once this one is beside it: _SUCCESS, {file}.done, {name}.ok or {date}.done.")
            .basic();
    public static final Option<Duration> WAIT = Option.one(
            "wait",
            "TIME",
            Parsers::duration,
            "How long a run waits for a file or a marker that has not come. Default: it does not wait.");
    public static final Option<Boolean> EXPECT_NEW =
            Option.flag("expect-new", "Fail if a table has no new or changed file to load.");
    public static final Option<Boolean> TAIL = Option.flag(
                    "tail",
                    "The files are logs that grow and are rotated: load the lines that are new. It is on for lines.")
            .basic();
    public static final Option<Boolean> NO_TAIL =
            Option.flag("no-tail", "Load files of lines whole, as other files are.");

    public static final Option<String> ENTRY = Option.text(
            "zip-entry",
            "NAME",
            "Which files in a zip archive to read, with wildcards. Default: all, if they are of one table.");

    public static final Option<Boolean> RELOAD = Option.flag(
                    "reload", "Load unchanged files again, each in place of its earlier rows.")
            .basic();

    public static final Option<SameDay> SAME_DAY = Option.one(
            "same-day",
            "WHICH",
            Parsers.choice(SameDay.class),
            "Which of the newest day's files replace the table: all, or the last. Default: its parts, as the names show.");

    public static final List<Option<?>> ALL =
            List.of(ENTRY, SETTLE, DONE_MARKER, WAIT, EXPECT_NEW, RELOAD, SAME_DAY, TAIL, NO_TAIL);

    private FileOptions() {}
}
