package dev.landfall.cli.command;

import dev.landfall.cdc.postgres.KeyGuard;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;
import java.util.stream.Stream;

/** {@code landfall capture guard}. */
public final class GuardCommand implements Command {
    private static final Option<Boolean> REMOVE = Option.flag("remove", "Remove the guard instead.");

    @Override
    public String name() {
        return "capture guard";
    }

    @Override
    public String description() {
        return "Give a PostgreSQL source event triggers, so that a captured table that loses its key still takes updates and deletes.";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.concat(EndpointOptions.SOURCE.all().stream(), Stream.<Option<?>>of(REMOVE, SyncOptions.DRY_RUN))
                .toList();
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(EndpointOptions.SOURCE.url());
    }

    @Override
    public int run(Options options, Terminal terminal) {
        Endpoint source = EndpointOptions.SOURCE.resolve(options);
        boolean install = !options.isOn(REMOVE);
        if (!PostgresDialect.SCHEMES.contains(source.scheme())) {
            throw LandfallException.usage("Only PostgreSQL needs a guard.");
        } else if (options.isOn(SyncOptions.DRY_RUN)) {
            KeyGuard.statements(install).lines().forEach(terminal::print);
            return 0;
        }
        try (Database database = Database.open(source, PostgresDialect.INSTANCE, 1)) {
            new KeyGuard(database).set(install);
        }
        terminal.print(install ? "The source's database has the guard." : "The source's database has no guard.");
        return 0;
    }
}
