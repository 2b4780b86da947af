package dev.landfall.cdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.landfall.cdc.flow.StoredCapture;
import dev.landfall.testkit.StoredData;
import dev.landfall.testkit.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredBinlogTest {
    private static final String FIXTURE = "checkpoints/capture-mysql.txt";

    @Test
    void aCaptureOfFormat1KnowsItsPlaceInTheLogAndItsTables() throws Exception {
        if (StoredData.MAKE) {
            try (TestServer server =
                    TestServer.newMariadb("--log-bin=binlog", "--binlog-format=ROW", "--server-id=7")) {
                StoredCapture.make(FIXTURE, server);
            }
        }

        StoredCapture stored = StoredCapture.read(FIXTURE);
        BinlogPosition place = BinlogPosition.parse(stored.position());
        MySqlLogSchema orders = stored.logSchema(MySqlLogSchema.class, "orders");

        assertThat(stored.origin()).startsWith("mariadb:db1:");
        assertThat(place.file()).startsWith("binlog.0");
        assertThat(place.gtids()).matches("0-7-\\d+");
        assertThat(place.serverId()).as("its own id as a replica").isPositive();
        assertThat(List.of(place.created(), place.offset())).allMatch(number -> number > 4);
        assertThat(orders.schema().columns())
                .map(column -> column.name() + " " + column.type())
                .containsExactly("id int32", "note varchar(9)");
        assertThat(orders.charsets()).last().isEqualTo("utf8mb4");
        assertThat(place.excusedUntil()).isNull();
        assertThat(orders.created()).isNull();
        assertThat(orders.primary()).isTrue();
        assertThat(orders.trust()).isEqualTo(MySqlLogSchema.Trust.EXACT);
        assertThat(stored.logSchema(MySqlLogSchema.class, "items").cascades())
                .map(MySqlLogSchema.Cascade::columns, MySqlLogSchema.Cascade::deletes)
                .containsExactly(tuple(List.of("of_order"), true));
    }
}
