package dev.landfall.api.app;

import dev.landfall.api.ApiConnector;
import dev.landfall.connector.option.Option;
import dev.landfall.engine.follow.PollOptions;
import dev.landfall.engine.follow.Poller;
import dev.landfall.streaming.source.SourceApp;
import dev.landfall.streaming.wire.WireFormat;
import java.util.List;
import java.util.stream.Stream;

/** Polls an API, and sends what is new. */
public final class ApiSourceApp {
    public static final List<Option<?>> OPTIONS = Stream.concat(
                    PollOptions.ofRecords(ApiConnector.OPTIONS).stream(), Stream.of(WireFormat.OPTION))
            .toList();

    private ApiSourceApp() {}

    public static void main(String[] arguments) {
        SourceApp.run("api-source", arguments, OPTIONS, Poller::new);
    }
}
