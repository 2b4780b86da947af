package dev.landfall.cli.command;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.embedded.EmbeddedWarehouse;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Ledger;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a command's target: the one given, or else the embedded warehouse. */
final class Targets {
    private Targets() {}

    /** The options of a command that reads the target, after its own. */
    static List<Option<?>> optionsAfter(Option<?>... own) {
        return Stream.of(
                        List.<Option<?>>of(own),
                        EndpointOptions.TARGET.all(),
                        EndpointOptions.LEDGER.all(),
                        List.<Option<?>>of(SyncOptions.JSON))
                .flatMap(List::stream)
                .toList();
    }

    /** Does the work with options that name a target, starting the embedded warehouse if they named none. */
    static int with(Options options, Function<Options, Integer> work) {
        EndpointOptions target = EndpointOptions.TARGET;
        if (options.has(target.url())) {
            return work.apply(options);
        }
        if (options.has(target.passwordFile()) || options.has(target.passwordVariable())) {
            throw LandfallException.usage("The target's password is given, but no target is.");
        }
        try (EmbeddedWarehouse warehouse = EmbeddedWarehouse.open()) {
            return work.apply(options.with(target.url(), List.of(warehouse.url(EmbeddedWarehouse.DATABASE))));
        }
    }

    /** Likewise, for a command that has no use for an empty warehouse. */
    static int withExisting(Options options, Function<Endpoint, Integer> work) {
        checkExists(options);
        return with(options, named -> work.apply(EndpointOptions.TARGET.resolve(named)));
    }

    /** Fails if the options name no target, and the embedded warehouse has yet to be made. */
    static void checkExists(Options options) {
        if (!options.has(EndpointOptions.TARGET.url()) && !EmbeddedWarehouse.exists()) {
            throw LandfallException.usage("Nothing has been synced into the embedded warehouse yet. Name another with "
                    + EndpointOptions.TARGET.url() + ".");
        }
    }

    static int withLedger(Options options, Function<Ledger, Integer> work) {
        return withTarget(options, target -> work.apply(target.ledger()));
    }

    static int withTarget(Options options, Function<ManagedTarget, Integer> work) {
        checkExists(options);
        return with(options, named -> {
            try (ManagedTarget target = ManagedTarget.open(named, 1)) {
                return work.apply(target);
            }
        });
    }
}
