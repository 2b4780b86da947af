package dev.landfall.dataflow.launch;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.dataflow.schema.AppBootSchemaVersion;
import org.springframework.cloud.dataflow.schema.SchemaVersionTarget;
import org.springframework.cloud.deployer.spi.task.LaunchState;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Marks as failed what a process left running when it died. Data Flow restarts only a job that has ended. */
@Component
class DeadExecutions {
    private static final String KILLED =
            "The task's process ended before its work did. Restart the job, or launch the task again, to go on.";
    private static final int QUOTED_LOG_LENGTH = 1500;

    /** An execution is recorded a moment before its launch has an id. */
    private static final String UNFINISHED = """
            select task_execution_id, external_execution_id, start_time is not null
              from {task}execution
             where (end_time is null or task_execution_id in (
                       select task_execution_id
                         from {task}task_batch join {batch}job_execution using (job_execution_id)
                        where status in ('STARTING', 'STARTED', 'STOPPING')))
               and (external_execution_id is not null or last_updated < localtimestamp - interval '1 minute')""";

    private static final String FAIL = """
            with dead as (select ?::bigint as id, ?::text as message),
            its_jobs as (select job_execution_id from {task}task_batch, dead where task_execution_id = dead.id),
            steps as (
              update {batch}step_execution
                 set status = 'FAILED', exit_code = 'FAILED', exit_message = dead.message, version = version + 1,
                     start_time = coalesce(start_time, localtimestamp), end_time = localtimestamp
                from dead
               where job_execution_id in (table its_jobs) and status in ('STARTING', 'STARTED', 'STOPPING')),
            jobs as (
              update {batch}job_execution
                 set status = 'FAILED', exit_code = 'FAILED', exit_message = dead.message, version = version + 1,
                     start_time = coalesce(start_time, localtimestamp), end_time = localtimestamp
                from dead
               where job_execution_id in (table its_jobs) and status in ('STARTING', 'STARTED', 'STOPPING'))
            update {task}execution
               set exit_code = 1, exit_message = dead.message, last_updated = localtimestamp,
                   start_time = coalesce(start_time, last_updated), end_time = localtimestamp
              from dead
             where task_execution_id = dead.id and end_time is null""";

    private record Execution(long id, @Nullable String launch, boolean started) {}

    private final JdbcTemplate database;
    private final TaskProcesses processes;

    DeadExecutions(JdbcTemplate database, TaskProcesses processes) {
        this.database = database;
        this.processes = processes;
    }

    @Scheduled(fixedDelay = 2000)
    void markFailed() {
        for (AppBootSchemaVersion version : AppBootSchemaVersion.values()) {
            SchemaVersionTarget schema = SchemaVersionTarget.createDefault(version);
            List<Execution> unfinished = database.query(
                    inSchema(schema, UNFINISHED),
                    (row, number) -> new Execution(row.getLong(1), row.getString(2), row.getBoolean(3)));
            for (Execution execution : unfinished) {
                String launch = execution.launch();
                if (launch == null || processes.status(launch).getState() != LaunchState.running) {
                    database.update(inSchema(schema, FAIL), execution.id(), explain(execution));
                }
            }
        }
    }

    private String explain(Execution execution) {
        if (execution.launch() == null) {
            return "The task could not be launched. The server's log says why.";
        }
        if (execution.started()) {
            return KILLED;
        }
        String log = processes.getLog(execution.launch()).replace("\0", "").strip();
        return ("The task died at start-up. " + log.substring(0, Math.min(log.length(), QUOTED_LOG_LENGTH))).strip();
    }

    private static String inSchema(SchemaVersionTarget schema, String sql) {
        return sql.replace("{task}", schema.getTaskPrefix()).replace("{batch}", schema.getBatchPrefix());
    }
}
