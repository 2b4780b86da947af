package dev.landfall.cli.mysql84;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.support.DocumentedGrants;
import dev.landfall.cli.support.Outcome;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A source and a warehouse. On MySQL each is reached by a login that has exactly the grants of docs/security.md. */
record Logins(TestDatabase source, String sourceUrl, TestDatabase target, String targetUrl) {
    private static final TestDatabase WAREHOUSE = TestServer.mysql().newDatabase("warehouse");
    private static final String WAREHOUSE_URL = login(WAREHOUSE, "target");

    /** The source's table {@code t} lands as {@code s_t}. */
    static Logins withinMysql(String... setUp) {
        TestDatabase source = TestServer.mysql().newDatabase("shop");
        source.execute(setUp);
        return intoMysql(source, login(source, "source"));
    }

    static Logins fromPostgres(String... setUp) {
        return from(TestServer.postgres(), setUp);
    }

    static Logins from(TestServer server, String... setUp) {
        TestDatabase source = server.newDatabase("shop");
        source.execute(setUp);
        return intoMysql(source, source.url());
    }

    /** Creating a ledger takes seconds under emulation, so checks take turns with one warehouse, emptied for each. */
    private static Logins intoMysql(TestDatabase source, String sourceUrl) {
        Stream<String> emptying = WAREHOUSE.rows("show full tables").stream()
                .filter(table -> !"_landfall_format".equals(table.get(0)))
                .map(table -> ("VIEW".equals(table.get(1))
                                ? "drop view "
                                : table.get(0).startsWith("_landfall_") ? "delete from " : "drop table ")
                        + table.get(0));
        WAREHOUSE.execute(emptying.toArray(String[]::new));
        return new Logins(source, sourceUrl, WAREHOUSE, WAREHOUSE_URL);
    }

    /** For a check that has a ledger created, or changes the login or what refers to its tables. */
    Logins withNewWarehouse() {
        TestDatabase warehouse = TestServer.mysql().newDatabase("warehouse");
        return new Logins(source, sourceUrl, warehouse, login(warehouse, "target"));
    }

    /** Creates the login of a role, under the database's name, and returns its URL. */
    private static String login(TestDatabase database, String role) {
        String name = database.name();
        database.execute(DocumentedGrants.under(
                        "## MySQL or MariaDB as a " + role,
                        Map.of(
                                "shop", name,
                                "warehouse", name,
                                "reader", name,
                                "loader", name,
                                "'its password'", MySqlDialect.INSTANCE.literal(Leaks.PASSWORD)))
                .toArray(String[]::new));
        return database.url("mysql", name, Leaks.PASSWORD);
    }

    /** The same logins with another scheme, and parameters that start with {@code ?}. */
    Logins by(String scheme, String parameters) {
        return new Logins(
                source,
                sourceUrl.replace("mysql://", scheme + "://") + parameters,
                target,
                targetUrl.replace("mysql://", scheme + "://") + parameters);
    }

    Outcome sync(String... options) {
        return run(Stream.of("sync", sourceUrl, targetUrl, "--name=s", "--json"), options);
    }

    Outcome verify(String... options) {
        return run(Stream.of("verify", sourceUrl, targetUrl, "--name=s"), options);
    }

    Outcome onTarget(String... command) {
        return run(Stream.of(command), "--target", targetUrl);
    }

    JsonNode rejects() {
        return onTarget("rejects", "list", "--json").exits(0).json().get("rejects");
    }

    /** The rows of a query on the target, each as its values with spaces between. */
    List<String> landed(String query) {
        return lines(target, query);
    }

    static List<String> lines(TestDatabase database, String query) {
        return database.rows(query).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining(" ")))
                .toList();
    }

    private static Outcome run(Stream<String> command, String... options) {
        return Outcome.of(Stream.concat(command, Stream.of(options)).toArray(String[]::new));
    }
}
