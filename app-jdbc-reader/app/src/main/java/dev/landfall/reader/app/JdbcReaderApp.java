package dev.landfall.reader.app;

import dev.landfall.connector.option.Option;
import dev.landfall.engine.follow.PollOptions;
import dev.landfall.engine.follow.Poller;
import dev.landfall.streaming.source.SourceApp;
import java.util.List;

/** Polls tables, and sends what is new. */
public final class JdbcReaderApp {
    public static final List<Option<?>> OPTIONS = SourceApp.options(PollOptions.ALL);

    private JdbcReaderApp() {}

    public static void main(String[] arguments) {
        SourceApp.run("jdbc-reader", arguments, OPTIONS, Poller::new);
    }
}
