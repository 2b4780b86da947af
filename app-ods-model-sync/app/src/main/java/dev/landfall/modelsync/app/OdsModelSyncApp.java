package dev.landfall.modelsync.app;

import dev.landfall.connector.option.Option;
import dev.landfall.streaming.sink.SinkApp;
import dev.landfall.streaming.sink.SinkOptions;
import java.util.List;

/** Creates and alters tables to fit a stream, and writes it. */
public final class OdsModelSyncApp {
    public static final List<Option<?>> OPTIONS = SinkOptions.syncingIntoAnyTarget();

    private OdsModelSyncApp() {}

    public static void main(String[] arguments) {
        SinkApp.run("ods-model-sync", arguments, OPTIONS, true);
    }
}
