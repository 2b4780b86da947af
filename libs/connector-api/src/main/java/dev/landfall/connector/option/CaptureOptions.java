package dev.landfall.connector.option;

import dev.landfall.connector.error.LandfallException;
import java.util.List;
import java.util.stream.Stream;

/** The options of change capture that the engine and every connector read alike. */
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
    /** Those of the end that reads the log. */
    public static final List<Option<?>> SOURCE = List.of(HISTORY, RECOPY);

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
}
