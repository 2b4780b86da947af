package dev.landfall.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.embedded.EmbeddedWarehouse;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** {@code landfall demo}. */
public final class DemoCommand implements Command {
    public static final String DATABASE = "shop";
    private static final String QUESTION = """
            select p.category, count(distinct l.order_id) as orders, sum(l.quantity * l.unit_price) as revenue
              from ods.shop_order_lines l join ods.shop_products p on p.id = l.product_id
             group by 1 order by 3 desc""";

    @Override
    public String name() {
        return "demo";
    }

    @Override
    public String description() {
        return "Generate a small shop database in the embedded PostgreSQL, sync it, and show the result.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(SyncOptions.JSON);
    }

    @Override
    public int run(Options typed, Terminal terminal) {
        terminal.tell("Generating a shop database in the embedded PostgreSQL...");
        try (EmbeddedWarehouse server = EmbeddedWarehouse.open()) {
            server.createDatabase(DATABASE);
            generate(Endpoint.parse(Endpoint.Role.TARGET, server.url(DATABASE)));
            String warehouse = server.url(EmbeddedWarehouse.DATABASE);
            Options options = typed.with(EndpointOptions.SOURCE.url(), List.of(server.url(DATABASE)));
            int exitCode = JobSyncs.run(options, terminal);
            if (exitCode == 0 && !typed.isOn(SyncOptions.JSON)) {
                terminal.print("");
                QUESTION.lines().forEach(terminal::print);
                terminal.print("");
                QueryCommand.query(Endpoint.parse(Endpoint.Role.TARGET, warehouse), QUESTION, false, terminal);
                """

                Next:
                  landfall query 'select * from ods.shop_orders limit 5'
                  landfall status
                  landfall sync mysql://user@host/database --source-password-env PASSWORD --dry-run
                """.replace("landfall", terminal.command()).lines().forEach(terminal::print);
            }
            return exitCode;
        }
    }

    /** Generates the shop unless it is there, so that what a user has changed in it stays. */
    public static void generateIfMissing(EmbeddedWarehouse server) {
        server.createDatabase(DATABASE);
        Endpoint shop = Endpoint.parse(Endpoint.Role.TARGET, server.url(DATABASE));
        try (Database database = Database.open(shop, PostgresDialect.INSTANCE, 1)) {
            if (database.call(
                    session -> session.test("select exists (select from pg_tables where schemaname = 'public')"))) {
                return;
            }
        }
        generate(shop);
    }

    private static void generate(Endpoint shop) {
        try (InputStream script = requireNonNull(DemoCommand.class.getResourceAsStream("shop.sql"));
                Database database = Database.open(shop, PostgresDialect.INSTANCE, 1)) {
            String sql = new String(script.readAllBytes(), UTF_8);
            database.transact(session -> session.execute(sql));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
