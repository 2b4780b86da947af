package dev.landfall.connector.option;

import java.time.Duration;
import java.util.List;

/** The options of an incremental sync. */
public final class CursorOptions {
    public static final Option<String> CURSOR = Option.text(
                    "cursor", "COLUMN", "Read only what is new, by this column, which grows whenever a row is written.")
            .in(OptionGroup.CURSORS)
            .basic();
    public static final Option<String> START_FROM = Option.text(
                    "start-from",
                    "VALUE",
                    "Read from this value of the cursor, or this position in a change log, wherever the job stood before.")
            .in(OptionGroup.CURSORS);
    public static final Option<Duration> LOOK_BACK = Option.one(
                    "look-back",
                    "TIME",
                    Parsers::duration,
                    "How far behind a time cursor to read again, for late rows that the source cannot show. Default: by the source.")
            .in(OptionGroup.CURSORS);
    public static final Option<String> OPERATION_COLUMN = Option.text(
                    "operation-column",
                    "COLUMN",
                    "The table is a change table, and this column says insert, update or delete (I, U, D). Needs --cursor and --key.")
            .in(OptionGroup.CURSORS);
    public static final Option<Boolean> PURGE_CHANGES = Option.flag(
                    "purge-changes", "Delete a change table's rows from the source once they have landed.")
            .in(OptionGroup.CURSORS);
    public static final Option<Boolean> FOLLOW = Option.flag(
                    "follow",
                    "Keep running until stopped: by the database's change log, by polling with --cursor, or by watching files or an API.")
            .in(OptionGroup.CURSORS)
            .basic();
    public static final Option<Duration> INTERVAL = Option.one(
                    "interval", "TIME", Parsers::duration, "The pause between polls.")
            .withDefault("5s")
            .in(OptionGroup.CURSORS);

    public static final List<Option<?>> ALL =
            List.of(CURSOR, START_FROM, LOOK_BACK, OPERATION_COLUMN, PURGE_CHANGES, FOLLOW, INTERVAL);

    private CursorOptions() {}
}
