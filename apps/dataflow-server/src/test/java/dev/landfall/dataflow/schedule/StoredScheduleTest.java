package dev.landfall.dataflow.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredScheduleTest {
    private static final boolean MAKE = System.getenv("LANDFALL_MAKE_FIXTURES") != null;
    private static final Path FIXTURE =
            Path.of("../..", MAKE ? "target/fixtures" : "fixtures/format-1", "home/platform/schedule.json");

    @Test
    void aScheduleOfFormat1KeepsItsTimeAndWhatItLaunches() throws IOException {
        Timing timing = new Timing("30 2 * * *", ZoneId.of("Europe/Berlin"), true);
        Schedule nightly = new Schedule("nightly", "shop", timing, Map.of("app.*.mode", "append"), List.of("--json"));
        if (MAKE) {
            Files.createDirectories(FIXTURE.getParent());
            Files.writeString(FIXTURE, nightly.toJson());
        }

        assertThat(Schedule.parse(Files.readString(FIXTURE))).isEqualTo(nightly);
    }
}
