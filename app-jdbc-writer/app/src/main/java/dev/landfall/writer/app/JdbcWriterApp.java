package dev.landfall.writer.app;

import dev.landfall.connector.option.Option;
import dev.landfall.streaming.sink.SinkApp;
import dev.landfall.streaming.sink.SinkOptions;
import java.util.List;

/** Writes a stream into tables that exist, and never alters one. */
public final class JdbcWriterApp {
    public static final List<Option<?>> OPTIONS = SinkOptions.WRITING;

    private JdbcWriterApp() {}

    public static void main(String[] arguments) {
        SinkApp.run("jdbc-writer", arguments, OPTIONS, false);
    }
}
