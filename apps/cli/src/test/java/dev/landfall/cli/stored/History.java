package dev.landfall.cli.stored;

import dev.landfall.cli.stream.Sink;
import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.SplitQueue;
import dev.landfall.ledger.WorkerLease;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Has today's product fill every table of a ledger, and leaves work unfinished in each way that there is. */
record History(Warehouse warehouse) {
    String liveAndDump() throws Exception {
        Pair pair = warehouse.pair();
        TestDatabase target = warehouse.target();
        warehouse.syncCustomers().exits(0);
        pair.sync("--table", "orders,products").exits(0);
        Shop.change(pair.source());
        target.execute("alter table " + warehouse.ods("s_orders") + " add constraint positive check (total > 0)");
        pair.sync("--table", "orders", "--max-rejects", "1").exits(0);
        warehouse.syncProducts().exits(1);
        warehouse.relayReadings(2);
        try (Sink sink = new Sink(target)) {
            sink.send(Sink.changes("1 landed"));
            sink.sendWhole("2 " + Warehouse.LARGE);
        }
        if (warehouse.postgres()) {
            try (Gate gate = Gate.atSplit(target, 3);
                    LandfallProcess run = new LandfallProcess(warehouse.eventsCommand())) {
                gate.awaitChangeBatch();
                run.kill();
            }
            target.execute("drop function gate cascade");
        } else {
            killOnMariadb("update on _landfall_splits", "new.split = 3", warehouse.eventsCommand());
            killOnMariadb("delete on _landfall_intents", "true", warehouse.notesCommand());
        }
        dispatchEvents();
        target.execute("update " + warehouse.ledger("runs") + " set os_user = 'loader', host = 'etl1', pid = 100 + id");
        return (warehouse.postgres() ? Dump.ofPostgres(target) : Dump.ofMariadb(target))
                .replace(pair.source().host() + ":" + pair.source().port(), "db1:5432");
    }

    /** What the killed load would have left on a Flink cluster: one split that a worker has, and one that waits. */
    private void dispatchEvents() {
        List<String> load = warehouse
                .target()
                .rows("select id, run_id from " + warehouse.ledger("loads") + " where target_table = 's_events'")
                .get(0);
        try (ManagedTarget target = warehouse.open()) {
            SplitQueue dispatch = target.ledger().dispatch(Warehouse.DISPATCH);
            dispatch.open(Long.parseLong(load.get(1)), "key", 2);
            Stream.of(3, 4).forEach(split -> dispatch.offer(new SplitQueue.Offer(Long.parseLong(load.get(0)), split)));
            WorkerLease worker = target.ledger().lease(Warehouse.DISPATCH, 0);
            worker.heartbeat(worker.take().orElseThrow(), RowCounts.of(2, 1, 0, 0));
        }
    }

    private void killOnMariadb(String event, String condition, String... command) throws Exception {
        TestDatabase target = warehouse.target();
        target.execute("create trigger gate before %s for each row do if(%s, get_lock(database(), 600), 0)"
                .formatted(event, condition));
        try (Connection holder = target.connect();
                Statement statement = holder.createStatement()) {
            statement.execute("do get_lock(database(), 0)");
            try (LandfallProcess run = new LandfallProcess(command)) {
                Await.until(
                        "the run reaches the gate",
                        () -> target.count(
                                        "information_schema.processlist where db = database() and state = 'User lock'")
                                > 0);
                run.kill();
            }
        }
        target.execute("drop trigger gate");
    }
}
