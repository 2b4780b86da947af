package dev.landfall.dataflow.clients;

import dev.landfall.dataflow.access.Refusal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.cloud.dataflow.schema.AppBootSchemaVersion;
import org.springframework.cloud.dataflow.schema.SchemaVersionTarget;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Data Flow keeps the executions of Boot 2 and Boot 3 apps in two schemas, and numbers each from 1. The dashboard and
 * the shell name an execution by its id alone, so this finds the schema, and keeps new ids apart.
 */
@Component
class ExecutionIds implements SmartInitializingSingleton {
    private static final String USUAL_SCHEMA = "boot3";
    private static final long LAST_BOOT3_ID = 1_000_000_000;
    private static final Pattern BY_ID = Pattern.compile("/(tasks|jobs)/executions/([\\d, ]+)(?:/.*)?");

    private final JdbcTemplate database;

    ExecutionIds(JdbcTemplate database) {
        this.database = database;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (String sequence : List.of("task_seq", "batch_job_execution_seq")) {
            database.execute(
                    "select setval('%1$s', %2$d) from %1$s where last_value < %2$d".formatted(sequence, LAST_BOOT3_ID));
        }
    }

    /** The schema that a request means. One that would change something is refused if it could mean either. */
    String schemaFor(String method, String path) {
        Matcher request = BY_ID.matcher(path);
        if (!request.matches()) {
            return USUAL_SCHEMA;
        }
        boolean tasks = request.group(1).equals("tasks");
        List<String> schemas = Stream.of(AppBootSchemaVersion.values())
                .map(SchemaVersionTarget::createDefault)
                .filter(schema -> holdsAny(
                        tasks ? schema.getTaskPrefix() + "execution" : schema.getBatchPrefix() + "job_execution",
                        tasks ? "task_execution_id" : "job_execution_id",
                        request.group(2)))
                .map(SchemaVersionTarget::getName)
                .toList();
        if (schemas.size() > 1 && !method.equals("GET")) {
            throw new Refusal(("Both a Boot 2 or composed task and a Boot 3 task have an execution among %s, so nothing"
                            + " was changed. Clean up the unwanted executions from their task's own menu, or add"
                            + " schemaTarget=boot2 or schemaTarget=boot3 to the request.")
                    .formatted(request.group(2)));
        }
        return schemas.size() == 1 ? schemas.get(0) : USUAL_SCHEMA;
    }

    private boolean holdsAny(String table, String column, String ids) {
        return !database.queryForList(
                        "select 1 from %s where %s = any(string_to_array(?, ',', '')::bigint[])"
                                .formatted(table, column),
                        ids.replace(" ", ""))
                .isEmpty();
    }
}
