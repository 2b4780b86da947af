package dev.landfall.cli.connection;

import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.embedded.EmbeddedWarehouse;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps the embedded PostgreSQL running for a command that names one of its databases. */
public final class EmbeddedNames {
    private EmbeddedNames() {}

    /** The command comes to these syncs, each of which may have ends of its own. */
    public static <T> T during(List<Options> syncs, Supplier<T> work) {
        return whileNamed(
                Stream.concat(EndpointOptions.ENDS.stream().map(EndpointOptions::url), Stream.of(SourceOptions.SHARD))
                        .flatMap(option -> syncs.stream().flatMap(sync -> sync.typed(option).stream()))
                        .toList(),
                work);
    }

    static <T> T whileNamed(List<String> namesOrUrls, Supplier<T> work) {
        List<String> embedded =
                namesOrUrls.stream().filter(Connections.local()::isEmbedded).toList();
        if (embedded.isEmpty()) {
            return work.get();
        }
        if (embedded.contains("shop") && !EmbeddedWarehouse.exists()) {
            throw LandfallException.usage("The name shop stands for the demo's database, which landfall demo creates."
                    + " Run that, or define the name: landfall connection add shop URL.");
        }
        try (EmbeddedWarehouse server = EmbeddedWarehouse.open()) {
            return work.get();
        }
    }
}
