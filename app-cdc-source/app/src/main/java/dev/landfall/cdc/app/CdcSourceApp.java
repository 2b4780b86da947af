package dev.landfall.cdc.app;

import dev.landfall.cdc.CaptureConnector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.streaming.source.SourceApp;
import dev.landfall.streaming.wire.WireFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Copies a database, and then sends what its log tells. */
public final class CdcSourceApp {
    public static final List<Option<?>> OPTIONS = SourceApp.options(Stream.of(
                    EndpointOptions.SOURCE.all(),
                    List.<Option<?>>of(SyncOptions.NAME, SyncOptions.CHANNELS),
                    CaptureConnector.OPTIONS)
            .flatMap(List::stream)
            .toList());

    private CdcSourceApp() {}

    public static void main(String[] arguments) {
        CaptureConnector connector = new CaptureConnector();
        SourceApp.run(connector.streamApp(), arguments, OPTIONS, options -> {
            if (options.get(WireFormat.OPTION).equals(Optional.of(WireFormat.CONNECT_JSON))) {
                throw LandfallException.usage("Connect's JSON has no place for DDL or for a table's copy. Leave out "
                        + WireFormat.OPTION + ".");
            }
            return connector.open(EndpointOptions.SOURCE.resolve(options), options);
        });
    }
}
