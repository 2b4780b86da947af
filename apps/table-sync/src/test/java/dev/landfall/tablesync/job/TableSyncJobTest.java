package dev.landfall.tablesync.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.option.Options;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.tablesync.partition.FreshStepExecutionSplitter;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

class TableSyncJobTest {
    private final TestDatabase source = TestServer.postgres().newDatabase("source");
    private final TestDatabase target = TestServer.postgres().newDatabase("warehouse");

    private List<StepExecution> sync(String... transforms) {
        Options options = Options.restore(Map.of(
                "source",
                List.of(source.url()),
                "target",
                List.of(target.url()),
                "name",
                List.of("s"),
                "channels",
                List.of("1"),
                "splits",
                List.of("2"),
                "transform",
                List.of(transforms)));
        try (SyncRun run = new SyncRun(options, notice -> {})) {
            return List.copyOf(TableSyncJob.runAlone(run).getStepExecutions());
        }
    }

    private static String describe(StepExecution step) {
        return "%s %s %s".formatted(step.getStepName(), step.getStatus(), step.getWriteCount());
    }

    @Test
    void eachSplitIsAPartitionWhoseContextHasItsTableAndBounds() {
        source.execute(
                "create table t (id int primary key)", "insert into t select generate_series(1, 1000)", "analyze");

        List<StepExecution> steps = sync();

        assertThat(steps)
                .map(step -> step.getStepName() + " " + step.getStatus())
                .containsExactly(
                        "plan COMPLETED",
                        "copy COMPLETED",
                        "copy:ods.s_t:1 COMPLETED",
                        "copy:ods.s_t:2 COMPLETED",
                        "publish COMPLETED");
        assertThat(steps.get(1).getWriteCount()).isEqualTo(1000);
        List<ExecutionContext> contexts = steps.subList(2, 4).stream()
                .map(StepExecution::getExecutionContext)
                .toList();
        assertThat(contexts).map(context -> context.getString("table")).containsOnly("ods.s_t");
        assertThat(contexts).map(context -> context.getString("bounds")).doesNotHaveDuplicates();
    }

    @Test
    void aTableThatPassesItsRejectLimitStartsNoFurtherSplitAndStopsNoOtherTable() {
        source.execute(
                "create table bad (id int primary key, v text)",
                "insert into bad select generate_series(1, 40000), 'xx'",
                "create table good as select 1 as id",
                "analyze");

        List<StepExecution> steps = sync("bad: cast(v, int)");

        assertThat(steps)
                .map(TableSyncJobTest::describe)
                .contains("copy:ods.s_bad:1 FAILED 0", "copy:ods.s_bad:2 STOPPED 0", "publish COMPLETED 0");
        assertThat(target.count("ods.s_good")).isEqualTo(1);
        assertThat(target.count("pg_tables where tablename = 's_bad'")).isZero();
    }

    @Test
    void aLongStepNameKeepsItsSplitsNumber() {
        JobRepository repository = new ResourcelessJobRepository();
        JobParameters none = new JobParameters();
        StepExecution manager = repository.createStepExecution(
                "copy",
                repository.createJobExecution(repository.createJobInstance("job", none), none, new ExecutionContext()));

        assertThat(new FreshStepExecutionSplitter(
                                repository, "copy", size -> Map.of("t".repeat(120) + ":12", new ExecutionContext()))
                        .split(manager, 1))
                .map(StepExecution::getStepName)
                .containsExactly("copy:" + "t".repeat(92) + ":12");
    }
}
