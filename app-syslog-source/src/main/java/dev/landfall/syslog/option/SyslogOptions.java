package dev.landfall.syslog.option;

import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Parsers;
import java.time.ZoneId;
import java.util.List;

/** The options of a syslog source. */
public final class SyslogOptions {
    public static final Option<ZoneId> SENDER_ZONE = Option.one(
                    "sender-zone", "ZONE", Parsers::zone, "The zone of syslog times that name none, as in RFC 3164.")
            .withDefault("UTC")
            .basic();
    public static final Option<Integer> MAX_CONNECTIONS = Option.one(
                    "max-connections",
                    "N",
                    Parsers.between(1, 20_000),
                    "Syslog connections served at once; further senders wait.")
            .withDefault("1000");

    public static final Option<Integer> MAX_SPOOL = Option.one(
                    "max-spool",
                    "SIZE",
                    Parsers.size(2000),
                    "The disk that syslog's messages may take while they wait for the target.")
            .withDefault("1000MB");

    public static final Option<Integer> MAX_MESSAGE_SIZE =
            MessageOptions.MAX_MESSAGE_SIZE.withDefault("128kB").in(OptionGroup.OTHERS);

    public static final List<Option<?>> ALL = List.of(SENDER_ZONE, MAX_MESSAGE_SIZE, MAX_CONNECTIONS, MAX_SPOOL);

    private SyslogOptions() {}
}
