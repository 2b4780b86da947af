package dev.landfall.connector.option;

import java.util.List;

/** The options that say what a sync does to the rows and the model that a table has. */
public final class WriteOptions {
    public enum Mode {
        REPLACE,
        APPEND,
        UPSERT
    }

    /** What happens when a table does not fit its source. */
    public enum OnSchemaChange {
        EVOLVE,
        KEEP,
        APPROVE,
        FAIL
    }

    public static final Option<Mode> MODE = Option.one(
                    "mode",
                    "MODE",
                    Parsers.choice(Mode.class),
                    "replace, append or upsert. A table that Landfall did not create is loaded only when this is given."
                            + " Default: replace, or upsert with --cursor.")
            .in(OptionGroup.WRITING)
            .basic();
    public static final Option<OnSchemaChange> ON_SCHEMA_CHANGE = Option.one(
                    "on-schema-change",
                    "RULE",
                    Parsers.choice(OnSchemaChange.class),
                    "evolve (add and widen columns), keep (reject what does not fit), approve (hold the table for 'landfall"
                            + " changes') or fail. Default: evolve, or keep for a table that Landfall did not create.")
            .in(OptionGroup.WRITING)
            .basic();

    public static final Option<Boolean> ALLOW_EMPTY = Option.flag(
                    "allow-empty",
                    "Let a source with no rows empty its table. Without it, a database empties no table of 1,000 rows or more, and a file or a reply none at all.")
            .in(OptionGroup.WRITING);

    public static final Option<Boolean> NO_OWNER = Option.flag(
                    "no-owner", "Share the table with other jobs that have this flag, whatever they do to it.")
            .in(OptionGroup.WRITING);

    public static final List<Option<?>> ALL = List.of(MODE, NO_OWNER, ON_SCHEMA_CHANGE, ALLOW_EMPTY);

    private WriteOptions() {}
}
