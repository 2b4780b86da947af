package dev.landfall.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.options.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaunchTest {
    private static List<String> yesterday(String... zone) {
        Map<String, List<String>> given = Map.of("name", List.of("${bizdate}"), "zone", List.of(zone));
        return new Launch(given, ZonedDateTime.parse("2026-03-01T23:30:00+01:00"))
                .steps()
                .get(0)
                .options()
                .typed(SyncOptions.NAME);
    }

    @Test
    void yesterdayIsCountedFromWhenTheLaunchWasDueInTheJobsZone() {
        assertThat(yesterday()).containsExactly("2026-02-28");
        assertThat(yesterday("Asia/Shanghai")).containsExactly("2026-03-01");
    }

    /** A table is owned by its series, so a ledger would refuse a daily job whose series had another name. */
    @Test
    void aDailyJobKeepsTheNameOfItsSeries() {
        Map<String, List<String>> given = Map.of(
                "where", List.of("paid"), "table", List.of("orders"), "target-table", List.of("ods.o_${bizdate}"));

        Options sync = new Launch(given, ZonedDateTime.parse("2026-03-01T00:00Z"))
                .steps()
                .get(0)
                .options();

        assertThat(sync.typed(RunOptions.SERIES)).containsExactly("daily-92afbf04db0df92d");
    }

    @Test
    void aValueThatHasSlippedIntoItsKeyIsNotShown(@TempDir Path folder) throws IOException {
        Path job = Files.writeString(folder.resolve("job.yaml"), "source mysql://me:s3cr3t@db/shop: x");

        assertThatThrownBy(() ->
                        new Launch(Map.of("job", List.of(job.toString())), ZonedDateTime.parse("2026-03-01T00:00Z")))
                .hasMessageContainingAll("line 1", "no key source…")
                .hasMessageNotContaining("s3cr3t");
    }
}
