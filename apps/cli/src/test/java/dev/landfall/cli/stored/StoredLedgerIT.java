package dev.landfall.cli.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.stream.Sink;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.SplitQueue;
import dev.landfall.testkit.StoredData;
import dev.landfall.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredLedgerIT {
    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql"})
    void everyJobGoesOnFromWhereALedgerOfFormat1LeftIt(String product, @TempDir Path folder) throws Exception {
        String fixture = "ledger-" + product + ".sql";
        if (StoredData.MAKE) {
            StoredData.write(fixture, new History(Warehouse.of(product)).liveAndDump());
        }
        Warehouse warehouse = Warehouse.of(product);
        Pair pair = warehouse.pair();
        TestDatabase target = warehouse.target();
        Shop.change(pair.source());
        target.execute(StoredData.read(fixture));
        assertThat(warehouse.emptyLedgerTables()).isEmpty();
        dismissTheWorkersOfTheKilledLoad(warehouse);

        assertThat(pair.onTarget("status").exits(0).out()).contains("s_customers", "s_events", "readings", "held");

        pair.source()
                .execute(
                        "update customers set name = 'unseen' where id = 1",
                        "insert into customers values (4, 'four', '2020-04-01')");
        warehouse.syncCustomers().exits(0);
        assertThat(target.column("select name from " + warehouse.ods("s_customers") + " order by id"))
                .as("the cursor")
                .containsExactly("one", "two", "three", "four");

        target.execute("alter table " + warehouse.ods("s_orders") + " drop constraint positive");
        String rejects = folder.resolve("rejects.jsonl").toString();
        pair.onTarget("rejects", "export", "--output", rejects).exits(0);
        pair.onTarget("rejects", "replay", rejects).exits(0);
        assertThat(target.column("select total from " + warehouse.ods("s_orders") + " order by id"))
                .as("the reject")
                .containsExactly("9.50", "-5.00");

        pair.onTarget("changes", "approve", "--table", "products").exits(0);
        warehouse.syncProducts().exits(0);
        assertThat(target.value("select colour from " + warehouse.ods("s_products")))
                .as("the waiting DDL")
                .isEqualTo("red");

        pair.source().execute("update events set seen = 'second'");
        assertThat(Outcome.of(warehouse.eventsCommand()).exits(0).out()).contains("Started over", "may have changed");
        assertThat(target.column(
                        "select concat(seen, ' ', count(*)) from " + warehouse.ods("s_events") + " group by seen"))
                .as("the interrupted load")
                .containsExactly("second 8");

        Outcome.of(warehouse.notesCommand()).exits(0);
        assertThat(target.count(warehouse.ods("s_notes")))
                .as("the append that MySQL had half made")
                .isOne();

        assertThat(warehouse.relayReadings(3)).as("the checkpoint").isOne();
        assertThat(target.count(warehouse.ods("readings"))).isEqualTo(3);

        try (Sink sink = new Sink(target, "mode", "replace")) {
            assertThat(sink.offset()).isEqualTo(4);
            sink.awaitNoneParked();
            assertThat(sink.landed()).as("the parked messages").containsExactly("2 " + Warehouse.LARGE);
        }
    }

    private static void dismissTheWorkersOfTheKilledLoad(Warehouse warehouse) {
        long load =
                Long.parseLong(warehouse.target().value("select distinct load_id from " + warehouse.ledger("offers")));
        try (ManagedTarget target = warehouse.open()) {
            assertThat(target.ledger().abandonedDispatches(0)).containsExactly(Warehouse.DISPATCH);
            SplitQueue dispatch = target.ledger().dispatch(Warehouse.DISPATCH);
            assertThat(Stream.of(3, 4).map(split -> dispatch.state(new SplitQueue.Offer(load, split))))
                    .containsExactly(new SplitQueue.Copying(RowCounts.of(2, 1, 0, 0)), new SplitQueue.Waiting());
            dispatch.shutDown();
        }
        assertThat(warehouse.emptyLedgerTables())
                .containsExactlyInAnyOrder(warehouse.ledger("dispatches"), warehouse.ledger("offers"));
    }
}
