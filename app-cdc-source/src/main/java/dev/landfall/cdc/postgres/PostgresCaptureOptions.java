package dev.landfall.cdc.postgres;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import java.util.List;

/** The options of change capture that only a PostgreSQL source has. */
public final class PostgresCaptureOptions {
    public static final Option<String> SLOT = Option.one(
                    "slot",
                    "NAME",
                    PostgresCaptureOptions::slotName,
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

    public static final List<Option<?>> ALL = List.of(SLOT, PUBLICATION, UNLIMITED_WAL, UNGUARDED);

    private PostgresCaptureOptions() {}

    private static String slotName(String typed) {
        if (!typed.matches("[a-z0-9_]{1,63}")) {
            throw new IllegalArgumentException("up to 63 lower-case letters, digits and underscores");
        }
        return typed;
    }
}
