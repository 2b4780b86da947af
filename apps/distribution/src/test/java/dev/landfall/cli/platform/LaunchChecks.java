package dev.landfall.cli.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What is typed into a definition or a launch arrives whole, or is refused. */
interface LaunchChecks {
    String ORDERS = "table-sync --source=shop --target=warehouse --table=orders --key=id --where='id>0'";

    LocalPlatform platform();

    @Test
    @Order(55)
    default void aDefinitionIsShownAsItWasTypedButForASecretWhichCannotBeCopied() {
        assertThat(define("orders", ORDERS)).isEqualTo(ORDERS);
        assertThat(platform().call("GET", "/tasks/definitions").findValuesAsString("dslText"))
                .contains(ORDERS);
        assertThat(platform().call("GET", "/streams/definitions/orders-queue").toString())
                .contains("--key=id")
                .doesNotContain("******");

        String shown = define("foreign", "table-sync --api-token='a b' --split-key=id");
        assertThat(shown).isEqualTo("table-sync --api-token=****** --split-key=id");
        assertThat(refusal("POST", "/tasks/definitions", "name", "copy", "definition", shown))
                .contains("Give the real value");
        assertThat(refusal("POST", "/tasks/definitions", "name", "copy", "definition", ORDERS + " --table=products"))
                .contains("--table is given twice");
    }

    @Test
    @Order(56)
    default void argumentsAndPropertiesArriveWholeByRestAndFromTheShell() throws Exception {
        platform()
                .call(
                        "POST",
                        "/tasks/executions/launch",
                        "name",
                        "orders",
                        "arguments",
                        "--name=rest --where=\"id<= 5000 - 100\" --json");
        platform().launch("orders", "app.*.name=any,app.table-sync.where=id <= length('a,,b, version=1')");
        platform()
                .shell(
                        "task launch orders --arguments \"name=shell where=\\\"id <= length('é  /*/')\\\"\"",
                        "task schedule create --name flag --definitionName orders --expression @yearly --arguments \"--dry-run\"",
                        "task schedule create --name two --definitionName orders --expression @yearly --arguments \"--json --where=\\\"a = b c\\\"\"")
                .exits(0);

        platform().awaitInWarehouse("select count(*) from ods.rest_orders", "4900");
        platform().awaitInWarehouse("select count(*) from ods.any_orders", "15");
        platform().awaitInWarehouse("select count(*) from ods.shell_orders", "6");
        assertThat(platform().call("GET", "/tasks/schedules").findValuesAsString("arguments"))
                .containsExactlyInAnyOrder("--dry-run=true", "--json --where=\"a = b c\"");
        platform().call("DELETE", "/tasks/schedules/flag");
        platform().call("DELETE", "/tasks/schedules/two");
    }

    @Test
    @Order(57)
    default void aLaunchThatCannotWorkRecordsNothing() {
        define("both", "a: table-sync && b: table-sync");
        long executions = countExecutions();

        assertThat(refusal("POST", "/tasks/executions", "name", "both")).contains("composed task");
        assertThat(refusal("POST", "/tasks/executions", "name", "orders", "arguments", "--where=\"id < 5"))
                .contains("--where");
        assertThat(refusal("POST", "/tasks/executions", "name", "orders", "properties", "app.orders.where=id<5"))
                .contains("app.table-sync.NAME");
        assertThat(countExecutions()).isEqualTo(executions);
        assertThat(refusal(
                        "POST",
                        "/tasks/schedules",
                        "scheduleName",
                        "again",
                        "taskDefinitionName",
                        "orders",
                        "properties",
                        "scheduler.cron.expression=@yearly",
                        "arguments",
                        "name=a take-over=true"))
                .contains("for one launch");
    }

    @Test
    @Order(58)
    default void cleaningUpNeverRemovesAnotherTasksExecution() throws Exception {
        long executions = countExecutions();
        // As the failed launches of a composed task were once recorded.
        try (Connection dataflow = platform().connect("landfall_dataflow");
                Statement statement = dataflow.createStatement()) {
            statement.execute("""
                    insert into task_execution (task_execution_id, task_name, end_time, exit_code)
                    values (1, 'both', now(), 1), (nextval('task_seq'), 'both', now(), 1)""");
        }

        assertThat(refusal("DELETE", "/tasks/executions/1", "action", "REMOVE_DATA"))
                .contains("nothing was changed");
        platform().call("DELETE", "/tasks/executions/" + platform().latestExecution("both"), "action", "REMOVE_DATA");
        assertThat(countExecutions()).isEqualTo(executions + 1);
        platform().call("DELETE", "/tasks/executions", "name", "both", "action", "CLEANUP,REMOVE_DATA");
        LocalPlatform.await("the task's executions are gone", () -> countExecutions() == executions);
        assertThat(platform().execution(1).get("taskName").asString()).isEqualTo("shop-changes");
    }

    /** Returns the definition as the server shows it. */
    private String define(String name, String definition) {
        return platform()
                .call("POST", "/tasks/definitions", "name", name, "definition", definition)
                .get("dslText")
                .asString();
    }

    private long countExecutions() {
        return platform()
                .call("GET", "/tasks/executions")
                .at("/page/totalElements")
                .asLong();
    }

    private String refusal(String method, String path, String... parameters) {
        HttpResponse<String> reply = platform().send(platform().request("operator", method, path, parameters));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(400);
        return reply.body();
    }
}
