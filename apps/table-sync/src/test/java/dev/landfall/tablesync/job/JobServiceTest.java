package dev.landfall.tablesync.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.jobs.JobListener;
import dev.landfall.jobs.JobPreview;
import dev.landfall.jobs.JobRun;
import dev.landfall.jobs.JobService;
import dev.landfall.jobs.JobStatus;
import dev.landfall.jobs.Launch;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service with the runner that this module supplies. */
class JobServiceTest {
    private static final JobListener QUIET = notice -> {};

    private final JobService service = new JobService(TableSyncJob::runAlone);
    private final TestDatabase source = TestServer.postgres().newDatabase("source");
    private final TestDatabase target = TestServer.postgres().newDatabase("warehouse");

    @BeforeEach
    void createTables() {
        source.execute(
                "create table a (id int primary key)",
                "create table b (id int primary key)",
                "insert into a values (1), (2)",
                "insert into b values (3)");
    }

    /** A sync from the source to the target, with further options as pairs of name and value. */
    private Launch.Step sync(String... more) {
        Map<String, List<String>> given =
                new HashMap<>(Map.of("source", List.of(source.url()), "target", List.of(target.url())));
        if (!List.of(more).contains("target")) {
            given.put("name", List.of("s"));
        }
        for (int i = 0; i < more.length; i += 2) {
            given.put(more[i], List.of(more[i + 1]));
        }
        return new Launch.Step(Options.restore(given), null);
    }

    private long landedTables() {
        return target.count("pg_tables where schemaname = 'ods'");
    }

    @Test
    void aMistakeInTheLastSyncIsRefusedBeforeTheFirstWrites() {
        service.validate(List.of(sync("table", "a"), sync("table", "b")));

        assertThatThrownBy(() -> service.start(
                        List.of(sync("table", "a"), sync("look-back", "1s")), UnaryOperator.identity(), QUIET))
                .hasMessageContaining("--look-back needs --cursor");
        assertThatThrownBy(() -> service.validate(List.of(sync("table", "a"), sync("follow", "true", "cursor", "id"))))
                .hasMessageContaining("never ends");
        assertThat(landedTables()).isZero();
    }

    @Test
    void discoveryListsTheSelectedTablesAndNeedsNoTarget() {
        Options options = sync("exclude-table", "a").options().with(EndpointOptions.TARGET.url(), List.of());

        assertThat(service.discover(options, notice -> {}))
                .map(table -> table.path().name())
                .containsExactly("b");
    }

    @Test
    void aPreviewPlansEverySyncAndChangesNothing() {
        JobPreview preview = service.preview(
                List.of(sync("table", "a", "dry-run", "true"), sync("table", "b", "dry-run", "true")),
                UnaryOperator.identity(),
                QUIET);

        assertThat(preview.report().exitCode()).isZero();
        assertThat(preview.tables())
                .map(table -> table.report().target().toString())
                .containsExactly("ods.s_a", "ods.s_b");
        assertThat(landedTables()).isZero();
    }

    @Test
    void aSyncThatFailsStopsNoOther() {
        JobRun job =
                service.start(List.of(sync("table", "missing"), sync("table", "b")), UnaryOperator.identity(), QUIET);

        SyncReport report = job.await();

        assertThat(report.exitCode()).isEqualTo(2);
        assertThat(report.total().written()).isEqualTo(1);
        assertThat(service.status(job).state()).isEqualTo(JobStatus.State.ENDED);
        assertThat(service.status(job).tables()).map(TableProgress::phase).containsExactly(TableProgress.Phase.DONE);
    }

    @Test
    void aStopBreaksOffTheSyncThatIsRunningAndStartsNoOther() {
        // At one row a second, this table takes more than a quarter of an hour.
        source.execute("insert into a select generate_series(3, 1000)");
        JobRun job = service.start(
                List.of(sync("table", "a", "max-rows-per-second", "1"), sync("table", "b")),
                UnaryOperator.identity(),
                QUIET);
        Await.until(
                "the table is being copied",
                () -> service.status(job).tables().stream()
                        .anyMatch(table -> table.phase() == TableProgress.Phase.COPYING));
        assertThat(service.status(job).state()).isEqualTo(JobStatus.State.RUNNING);

        service.stop(job);

        assertThat(job.await().failures())
                .map(Throwable::getMessage)
                .containsExactly("The job was stopped.", SyncRun.STOPPED);
        assertThat(target.count("pg_tables where tablename in ('s_a', 's_b')")).isZero();
    }

    @Test
    void aSyncThatPollsEndsWellWhenItIsStopped() {
        JobRun job = service.start(
                List.of(sync("table", "a", "follow", "true", "cursor", "id")), UnaryOperator.identity(), QUIET);
        Await.until("the first poll has landed", () -> target.count("pg_tables where tablename = 's_a'") == 1);

        service.stop(job);

        assertThat(job.await().exitCode()).isZero();
        assertThat(target.count("ods.s_a")).isEqualTo(2);
    }

    @Test
    void theEmbeddedServerOfADetachedLedgerRunsOnceForTheWholeJob(@TempDir Path out) {
        Path serverPid = Home.path().resolve("warehouse/data/postmaster.pid");
        List<String> servers = new ArrayList<>();
        JobListener listener = new JobListener() {
            @Override
            public void notice(String message) {}

            @Override
            public void syncEnded(Options typed, SyncReport report) {
                servers.add(Assertions.linesOf(serverPid).get(0));
            }
        };
        String files = out + "/{table}.csv";

        JobRun job = service.start(
                List.of(sync("table", "a", "target", files), sync("table", "b", "target", files)),
                UnaryOperator.identity(),
                listener);

        assertThat(job.await().total().written()).isEqualTo(3);
        assertThat(servers).hasSize(2).containsOnly(servers.get(0));
        assertThat(serverPid).doesNotExist();
    }
}
