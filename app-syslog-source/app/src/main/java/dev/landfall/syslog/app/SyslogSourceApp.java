package dev.landfall.syslog.app;

import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.Option;
import dev.landfall.streaming.source.SourceApp;
import dev.landfall.syslog.SyslogConnector;
import java.util.List;

/** Listens for syslog messages, and sends them as rows. */
public final class SyslogSourceApp {
    private static final ChangeSourceConnector CONNECTOR = new SyslogConnector();

    public static final List<Option<?>> OPTIONS = SourceApp.options(CONNECTOR);

    private SyslogSourceApp() {}

    public static void main(String[] arguments) {
        SourceApp.run(arguments, CONNECTOR);
    }
}
