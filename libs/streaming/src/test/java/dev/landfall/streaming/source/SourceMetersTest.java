package dev.landfall.streaming.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.streaming.app.AppHealth;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SourceMetersTest {
    @Test
    void theLastHeartbeatIsRepeatedForTheSameTablesUnlessThereIsTrouble() {
        SourceMeters meters = new SourceMeters(new SimpleMeterRegistry(), new AppHealth());
        List<String> beats = new ArrayList<>();
        meters.sendHeartbeatsTo((asOf, tables) -> beats.add(asOf.getEpochSecond() + " "
                + Stream.of("shop.a", "shop.b").filter(tables).toList()));

        meters.repeatHeartbeat();
        assertThat(beats).as("before the source has answered").isEmpty();

        meters.problem(null);
        meters.repeatHeartbeat();
        meters.polled(Set.of(new SourceName("shop", new TablePath("", "a"))), Instant.ofEpochSecond(7), false);
        meters.repeatHeartbeat();
        meters.problem("The source is down.");
        meters.repeatHeartbeat();

        assertThat(beats).containsExactly("0 [shop.a, shop.b]", "7 [shop.a]", "7 [shop.a]");
    }
}
