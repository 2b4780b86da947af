package dev.landfall.tablesync.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The task's executable jar, with a target whose ledger is in the embedded PostgreSQL. */
class EmbeddedLedgerIT {
    @Test
    void theServerIsCreatedByNoDryRunAndIsStoppedAfterSigterm(@TempDir Path home, @TempDir Path out) throws Exception {
        TestDatabase source = TestServer.postgres().newDatabase("source");
        source.execute("create table t as select generate_series(1, 1000) as id");
        Map<String, String> definition = Map.of(
                "source",
                source.url().replace(":" + source.password() + "@", "@"),
                "source-password-file",
                Files.writeString(home.resolve("password"), source.password()).toString(),
                "target",
                out + "/{table}.csv");
        Path serverPid = home.resolve("warehouse/data/postmaster.pid");
        try (DataFlow dataFlow = new DataFlow(home)) {
            dataFlow.launch(definition, "--dry-run=true").exits(0);
            assertThat(home.resolve("warehouse")).doesNotExist();

            DataFlow.Launch slow = dataFlow.launch(definition, "--max-rows-per-second=1");
            Await.until(
                    "the table is being copied",
                    () -> dataFlow.steps(slow).stream().anyMatch(step -> step.matches("copy:.* STARTED .*")));
            assertThat(serverPid).exists();
            slow.process().destroy();

            assertThat(slow.exits(1)).contains("was stopped").doesNotContain("\tat ");
            assertThat(dataFlow.jobs()).containsExactly("1 STOPPED");
            assertThat(serverPid).doesNotExist();
        }
    }
}
