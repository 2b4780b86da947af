package dev.landfall.files.app;

import dev.landfall.connector.option.Option;
import dev.landfall.engine.follow.PollOptions;
import dev.landfall.engine.follow.Poller;
import dev.landfall.files.source.FileConnector;
import dev.landfall.files.source.FileOptions;
import dev.landfall.streaming.source.SourceApp;
import java.util.List;

/** Watches for files, and sends each so that it lands whole. */
public final class FileSourceApp {

    public static final List<Option<?>> OPTIONS = PollOptions.ofRecords(FileConnector.OPTIONS.stream()
            .filter(option -> !List.of(FileOptions.EXPECT_NEW, FileOptions.WAIT).contains(option))
            .toList());

    private FileSourceApp() {}

    public static void main(String[] arguments) {
        SourceApp.run("file-source", arguments, OPTIONS, Poller::new);
    }
}
