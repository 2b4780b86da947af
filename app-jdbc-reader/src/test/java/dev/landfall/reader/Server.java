package dev.landfall.reader;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;

/** Each way to reach a source. */
enum Server {
    CONNECTOR_J("mysql"),
    MARIADB_DRIVER("mariadb"),
    POSTGRES("postgresql");

    final String scheme;

    Server(String scheme) {
        this.scheme = scheme;
    }

    TestServer shared() {
        return this == POSTGRES ? TestServer.postgres() : TestServer.mariadb();
    }

    /** A new database in which the statements have run. */
    Fixture with(String... sql) {
        TestDatabase database = shared().newDatabase("reader");
        database.execute(sql);
        return new Fixture(this, database);
    }

    /** What follows FROM for the numbers 1 to the given one, in a column named seq. */
    String numbers(int count) {
        return this == POSTGRES ? "generate_series(1, " + count + ") seq" : "seq_1_to_" + count;
    }
}
