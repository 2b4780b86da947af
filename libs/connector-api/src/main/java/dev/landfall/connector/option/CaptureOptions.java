package dev.landfall.connector.option;

import dev.landfall.connector.error.LandfallException;
import java.util.List;
import java.util.stream.Stream;

/** The options of change capture. */
public final class CaptureOptions {
    public enum Deletes {
        HARD,
        SOFT
    }

    public enum Drops {
        KEEP,
        APPLY
    }

    public static final Option<Deletes> DELETES = Option.one(
                    "deletes",
                    "RULE",
                    Parsers.choice(Deletes.class),
                    "What a captured delete does: hard removes the row, soft sets its _deleted_at.")
            .withDefault("hard")
            .in(OptionGroup.CAPTURE);
    public static final Option<Drops> DROPS = Option.one(
                    "drops",
                    "RULE",
                    Parsers.choice(Drops.class),
                    "What a captured drop of a column or table does: keep leaves its data in the target, apply drops it there too.")
            .withDefault("keep")
            .in(OptionGroup.CAPTURE);
    public static final Option<Boolean> HISTORY = Option.flag(
                    "history", "Also append each captured change, with the row before and after, to TABLE__history.")
            .in(OptionGroup.CAPTURE);
    public static final Option<String> RECOPY = Option.list(
                    "recopy",
                    "NAME",
                    "Copy these captured tables afresh at this start, while the others flow; written like --table.")
            .in(OptionGroup.CAPTURE);
    public static final Option<String> SLOT = Option.one(
                    "slot",
                    "NAME",
                    CaptureOptions::slotName,
                    "PostgreSQL's replication slot. Default: one that the job makes for itself.")
            .in(OptionGroup.CAPTURE);
    public static final Option<String> PUBLICATION = Option.text(
                    "publication",
                    "NAME",
                    "A PostgreSQL publication that exists, and is used as it is. Default: one that the job makes for itself.")
            .in(OptionGroup.CAPTURE);
    public static final Option<Boolean> UNLIMITED_WAL = Option.flag(
                    "unlimited-wal",
                    "Capture from a PostgreSQL that lets a slot keep any amount of WAL, at the risk of its disk.")
            .in(OptionGroup.CAPTURE);

    public static final Option<Boolean> UNGUARDED = Option.flag(
                    "unguarded",
                    "Capture from a PostgreSQL without giving it the guard, at the risk that a table which loses its key refuses updates and deletes.")
            .in(OptionGroup.CAPTURE);

    /** Those that only a PostgreSQL source has. */
    public static final List<Option<?>> POSTGRES = List.of(SLOT, PUBLICATION, UNLIMITED_WAL, UNGUARDED);

    /** Those of the end that reads the log. */
    public static final List<Option<?>> SOURCE =
            Stream.concat(Stream.of(HISTORY, RECOPY), POSTGRES.stream()).toList();

    /** Those of the end that writes the tables. */
    public static final List<Option<?>> SINK = List.of(DELETES, DROPS);

    public static final List<Option<?>> ALL =
            Stream.concat(SINK.stream(), SOURCE.stream()).toList();

    private CaptureOptions() {}

    public static boolean deletesSoftly(Options options) {
        return options.value(DELETES) == Deletes.SOFT;
    }

    public static LandfallException historyKeepsColumns() {
        return LandfallException.usage("A history keeps whole rows, so %s cannot go with %s."
                .formatted(HISTORY, MappingOptions.EXCLUDE_COLUMN));
    }

    public static LandfallException historyKeepsValues() {
        return LandfallException.usage("A history keeps rows as the source had them, so %s cannot go with %s or %s."
                .formatted(HISTORY, TransformOptions.SELECT, TransformOptions.TRANSFORM));
    }

    private static String slotName(String typed) {
        if (!typed.matches("[a-z0-9_]{1,63}")) {
            throw new IllegalArgumentException("up to 63 lower-case letters, digits and underscores");
        }
        return typed;
    }
}
