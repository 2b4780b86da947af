package dev.landfall.cli.stored;

import dev.landfall.cli.relay.Script;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A target of either kind, and the jobs that have written to it. */
record Warehouse(boolean postgres, Pair pair) {
    static final String LARGE = "w".repeat(400_000);
    static final String DISPATCH = "d".repeat(32);

    static Warehouse of(String product) {
        boolean postgres = product.equals("postgresql");
        return new Warehouse(
                postgres,
                new Pair(
                        Shop.create(),
                        postgres ? TestServer.postgres().newDatabase("stored") : Shop.recreate(TestServer.mariadb())));
    }

    TestDatabase target() {
        return pair.target();
    }

    ManagedTarget open() {
        return ManagedTarget.open(Options.restore(Map.of("target", List.of(target().url()))), 1);
    }

    String ods(String table) {
        return (postgres ? "ods" : target().name()) + "." + table;
    }

    String ledger(String table) {
        return (postgres ? "_landfall." : "_landfall_") + table;
    }

    Outcome syncCustomers() {
        return pair.sync("--table", "customers", "--cursor", "changed", "--look-back", "0");
    }

    Outcome syncProducts() {
        return pair.sync("--table", "products", "--on-schema-change", "approve");
    }

    String[] eventsCommand() {
        return pair.arguments(
                "sync", "--table", "events", "--splits", "4", "--channels", "1", "--resume-within", "99999d");
    }

    String[] notesCommand() {
        return pair.arguments("sync", "--table", "notes", "--mode", "append");
    }

    /** Runs a change source whose commits each have one row, and returns how many rows it has written. */
    long relayReadings(int commits) {
        Script script = new Script();
        IntStream.rangeClosed(1, commits).forEach(id -> script.add(Script.rows("readings", id)));
        Relayed relay = new Relayed(
                Relayed.options(target().url(), "target-table=" + ods("readings")),
                new ChangeSourceJob("script", script));
        relay.await(
                "its rate is in the ledger",
                () -> script.isCommitted() && target().count(ledger("flows") + " where backlog is not null") > 0);
        return relay.stop().total().written();
    }

    List<String> emptyLedgerTables() {
        return target()
                .column(
                        postgres
                                ? "select '_landfall.' || tablename from pg_tables where schemaname = '_landfall'"
                                : "show tables like '\\_landfall\\_%'")
                .stream()
                .filter(table -> target().count(table) == 0)
                .toList();
    }
}
