package dev.landfall.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.contract.engine.Crash;
import dev.landfall.contract.engine.Outcome;
import dev.landfall.contract.engine.Sync;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The digests of a cursor's overlap are kept with the splits that an interrupted load has finished. */
class CursorResumeTest {
    @Test
    void aResumedLoadRemembersTheRowsOfAllItsSplits(@TempDir Path folder) {
        TestDatabase source = TestServer.postgres().newDatabase("source");
        source.execute(
                "create table t (id int primary key, day date)",
                "insert into t select generate_series(1, 3000), current_date",
                "analyze t");
        Sync sync = Sync.into(folder + "/").from(source.url()).with(Map.of("cursor", "day", "splits", "3"));

        for (long added : List.of(3000L, 1L)) {
            sync.crash(new Crash(Crash.Step.AFTER_PREPARE, 2)).close();
            Outcome resumed = sync.run().succeeded();
            assertThat(resumed.target().writers())
                    .as("the splits that were copied again")
                    .hasSize(2);
            assertThat(resumed.counts().written()).isEqualTo(added);
            assertThat(sync.run().succeeded().counts().written()).isZero();
            source.execute("insert into t select min(id) - 1, current_date from t");
        }
    }
}
