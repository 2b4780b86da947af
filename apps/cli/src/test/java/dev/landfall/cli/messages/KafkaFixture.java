package dev.landfall.cli.messages;

import dev.landfall.cli.support.Relayed;
import dev.landfall.engine.report.SyncReport;
import java.util.stream.IntStream;

/** {@link KafkaIT}'s broker, on which each test has topics of its own, and a warehouse. */
abstract class KafkaFixture {
    static TestKafka kafka;

    final Warehouse warehouse = new Warehouse();

    static String id(int id) {
        return "{\"id\":" + id + "}";
    }

    static String[] ids(int from, int to) {
        return IntStream.range(from, to).mapToObj(KafkaFixture::id).toArray(String[]::new);
    }

    /** Runs a sync until the table has so many rows. */
    SyncReport land(long rows, String... options) {
        try (Relayed sync = warehouse.sync(kafka.url(), options)) {
            warehouse.await(sync, rows);
            return sync.stop();
        }
    }
}
