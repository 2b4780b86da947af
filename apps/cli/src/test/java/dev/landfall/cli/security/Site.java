package dev.landfall.cli.security;

import dev.landfall.cli.support.DocumentedGrants;
import dev.landfall.cli.support.Relayed;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A shop and a warehouse on one server, whose logins are made by the very statements of docs/security.md. */
final class Site {
    final String scheme;
    final TestDatabase shop;
    final TestDatabase warehouse;
    final String reader;
    final String loader;

    /** Where {@code orders} lands. */
    final String landed;

    Site(String scheme) {
        this(scheme, statement -> true);
    }

    /** With only some of the manual's statements. */
    Site(String scheme, Predicate<String> obeyed) {
        this.scheme = scheme;
        shop = Servers.of(scheme).newDatabase("shop");
        warehouse = Servers.of(scheme).newDatabase("warehouse");
        reader = "reader_" + shop.name();
        loader = "loader_" + warehouse.name();
        landed = isPostgres() ? "ods.s_orders" : "s_orders";
        shop.execute(
                "create table orders (id int primary key, version int not null, note varchar(20))",
                "insert into orders values (1, 1, 'one'), (2, 2, 'two'), (3, 3, 'three')");
        if (isPostgres()) {
            for (TestDatabase database : List.of(shop, warehouse)) {
                database.execute(
                        "revoke all on database " + database.name() + " from public",
                        "revoke all on schema public from public");
            }
        }
        obey(shop, "## %s as a source", obeyed);
        obey(warehouse, "## %s as a target", obeyed);
    }

    boolean isPostgres() {
        return Servers.isPostgres(scheme);
    }

    void allowCapture() {
        obey(shop, "### Capturing from %s", statement -> true);
    }

    String source() {
        return shop.url(scheme, reader, Leaks.PASSWORD);
    }

    String target() {
        return warehouse.url(scheme, loader, Leaks.PASSWORD);
    }

    /** The parameters go into both URLs. */
    Relayed capture(String parameters) {
        String[] options = isPostgres()
                ? new String[] {"follow=true", "name=s", "publication=landfall"}
                : new String[] {"follow=true", "name=s"};
        return Relayed.of(source() + parameters, target() + parameters, options);
    }

    /** The target's table need not exist yet. */
    boolean isEqual() {
        String query = "select id, version, note from %s order by id";
        return warehouse.count("information_schema.tables where table_name = 's_orders' and table_schema = '%s'"
                                .formatted(isPostgres() ? "ods" : warehouse.name()))
                        > 0
                && warehouse.rows(query.formatted(landed)).equals(shop.rows(query.formatted("orders")));
    }

    private void obey(TestDatabase database, String header, Predicate<String> obeyed) {
        String password = (isPostgres() ? PostgresDialect.INSTANCE : MySqlDialect.INSTANCE).literal(Leaks.PASSWORD);
        Map<String, String> names = Map.of(
                "shop",
                shop.name(),
                "warehouse",
                warehouse.name(),
                "reader",
                reader,
                "loader",
                loader,
                "'its password'",
                password);
        database.execute(
                DocumentedGrants.under(header.formatted(isPostgres() ? "PostgreSQL" : "MySQL or MariaDB"), names)
                        .filter(obeyed)
                        .toArray(String[]::new));
    }
}
