package dev.landfall.cli.stored;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;

/** The source of the stored jobs. A job is known by its source's server and database, so both are always the same. */
final class Shop {
    private Shop() {}

    static TestDatabase create() {
        TestDatabase shop = recreate(TestServer.postgres());
        shop.execute(
                "alter function pg_control_system rename to true_control_system",
                "create function pg_catalog.pg_control_system() returns table (system_identifier int) language sql as 'select 1'",
                "create table customers (id int primary key, name text, changed timestamp)",
                "insert into customers values (1, 'one', '2020-01-01'), (2, 'two', '2020-02-01'), (3, 'three', '2020-03-01')",
                "create table orders (id int primary key, total numeric(9, 2))",
                "insert into orders values (1, 9.50)",
                "create table products (id int primary key)",
                "insert into products values (1)",
                "create table events (id int primary key, seen text)",
                "insert into events select n, 'first' from generate_series(1, 8) n",
                "create table notes as select 1 as id");
        return shop;
    }

    /** What happens to it while the ledger is being made. */
    static void change(TestDatabase shop) {
        shop.execute("insert into orders values (2, -5)", "alter table products add colour text default 'red'");
    }

    static TestDatabase recreate(TestServer server) {
        server.newDatabase("any").execute("drop database if exists format_1", "create database format_1");
        return server.database("format_1");
    }
}
