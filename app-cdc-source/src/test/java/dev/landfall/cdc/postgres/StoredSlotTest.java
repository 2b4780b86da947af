package dev.landfall.cdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cdc.flow.StoredCapture;
import dev.landfall.testkit.StoredData;
import dev.landfall.testkit.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredSlotTest {
    private static final String FIXTURE = "checkpoints/capture-postgresql.txt";

    @Test
    void aCaptureOfFormat1KnowsItsSlotItsPlaceAndItsTables() throws Exception {
        if (StoredData.MAKE) {
            try (TestServer server = TestServer.newPostgres("--wal_level=logical", "--max_slot_wal_keep_size=1GB")) {
                StoredCapture.make(FIXTURE, server);
            }
        }

        StoredCapture stored = StoredCapture.read(FIXTURE);
        WalPosition place = WalPosition.parse(stored.position());
        PostgresLogSchema orders = stored.logSchema(PostgresLogSchema.class, "orders");

        assertThat(stored.origin()).matches("postgresql:\\d+:shop\\w*");
        assertThat(List.of(place.slot(), place.publication())).allMatch(name -> name.startsWith(Slots.PREFIX));
        assertThat(orders.copied().lsn()).isPositive().isLessThan(place.lsn());
        assertThat(orders.copied().next()).isPositive();
        assertThat(orders.schema().columns())
                .map(column -> column.name() + " " + column.type())
                .containsExactly("id int32", "note varchar(9)");
        assertThat(orders.catalogState().identity()).containsExactly("id");
        assertThat(orders.catalogState().attributes())
                .map(CatalogState.Attribute::type)
                .containsExactly(23L, 1043L);
        assertThat(orders.catalogState().files())
                .containsOnlyKeys(orders.catalogState().oid());
        assertThat(orders.partitions()).isEqualTo(NewPartitions.NONE);
    }
}
