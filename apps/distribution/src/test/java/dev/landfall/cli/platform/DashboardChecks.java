package dev.landfall.cli.platform;

import static dev.landfall.cli.platform.LocalPlatform.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The shell, the dashboard and schedules. */
interface DashboardChecks {
    LocalPlatform platform();

    @Test
    @Order(50)
    default void theShellRunsEveryDefinitionFile() throws Exception {
        List<String> commands = new ArrayList<>(List.of("app import --uri "
                + LocalPlatform.DEFINITIONS.resolve("apps.properties").toUri()));
        commands.add("task launch shop-changes");
        for (String file : List.of("tasks.scdf", "streams.scdf", "schedules.scdf")) {
            commands.addAll(Files.readAllLines(LocalPlatform.DEFINITIONS.resolve(file)));
        }
        commands.addAll(List.of(
                "task schedule list",
                "task schedule destroy --name shop-every-quarter-hour",
                "task schedule destroy --name shop-nightly"));
        assertThat(platform().shell(commands.toArray(String[]::new)).exits(0).out())
                .contains("Successfully registered", "Europe/Berlin", "execution id 1");
        assertThat(platform().awaitEnd(1).get("exitMessage").asString()).startsWith("2 tables published: 70,000 rows");
    }

    @Test
    @Order(60)
    default void theDashboardLaunchesATaskShowsItsStepsAndSchedulesIt(@TempDir Path profile) throws Exception {
        String page = platform().address() + "/dashboard/index.html#/tasks-jobs/";
        try (Browser browser = new Browser(profile)) {
            browser.open(page + "tasks/shop-full/launch");
            logIn(browser, "wrong");
            assertThat(browser.text("//*[@role='alert' and text()]")).contains("wrong");
            logIn(browser, platform().password("operator"));
            browser.click("(//button[normalize-space() = 'Edit'])[2]");
            assertThat(browser.text("//*[contains(@class, 'modal-body') and contains(., 'source-password-file')]"))
                    .containsSubsequence("source", "What to read", "target", "channels", "splits");
            browser.screenshot("launch");
            for (int height : List.of(800, 720)) {
                browser.resize(1280, height);
                await("Update is in view", () -> browser.isInView("//button[normalize-space() = 'Update']"));
            }
            browser.resize(1400, 1350);
            browser.click("//*[contains(@class, 'modal-footer')]//button[normalize-space() = 'Cancel']");
            browser.click("//button[@id='btn-deploy-builder']");
            browser.text("//h1[contains(., 'xecution')]");
            JsonNode execution = platform().awaitEnd(platform().latestExecution("shop-full"));
            assertThat(execution.get("exitCode").asInt())
                    .as(execution.toString())
                    .isZero();

            browser.open(page + "job-executions/"
                    + execution.at("/jobExecutionIds/0").asLong());
            String split = "//a[contains(., 'shop_orders')]";
            browser.text(split);
            browser.text("//app-view-card[@id='task']//*[contains(text(), 'shop-full')]");
            browser.click("//app-view-card[@id='execution']//*[contains(text(), 'Task execution')]");
            browser.screenshot("steps");
            browser.click(split);
            assertThat(browser.text("//*[@class='row' and contains(., 'Writes')]"))
                    .containsPattern("Writes\\s+[1-9]\\d{3}");
            browser.screenshot("step");

            browser.open(page + "tasks/orders/launch");
            String rows = "((//*[@formarrayname='argumentsControls'])[last()]//input)";
            browser.type(rows + "[1]", "--name=form");
            browser.type(rows + "[2]", "--where=\"id<= 5000 - 200 + 100\"");
            browser.click("//button[@id='btn-deploy-builder']");
            platform().awaitInWarehouse("select count(*) from ods.form_orders", "4900");

            browser.open(page + "schedules/shop-changes/create");
            browser.type("//*[@formarrayname='names']//input", "often");
            browser.type("//form/clr-input-container//input", "*/2 * * * * *");
            browser.type("(//app-key-value//textarea)[1]", "max-rejects=3\nchannels=2");
            browser.click("//button[contains(., 'Create schedule')]");
            assertThat(browser.text("//clr-dg-row[contains(., 'often')]")).contains("*/2 * * * * *");
            browser.screenshot("schedules");

            browser.click("//app-user//button");
            browser.click("//a[. = 'Log out']");
            browser.text("//a[contains(., 'Log In')]");
            browser.reload();
            assertThat(browser.text("//h1")).isEqualTo("Log in to Data Flow");
        }
        await(
                "a launch is skipped",
                () -> platform()
                        .call("GET", "/tasks/schedules/often")
                        .at("/scheduleProperties/last")
                        .asString()
                        .endsWith("skipped: shop-changes was still running"));
        platform().call("DELETE", "/tasks/schedules/often");
        JsonNode scheduled = platform().awaitEnd(platform().latestExecution("shop-changes"));
        assertThat(scheduled.get("exitCode").asInt()).isZero();
        assertThat(scheduled.get("arguments").toString())
                .contains("--max-rejects=3", "--channels=2", "--landfall.schedule.due=20");
        await(
                "the schedule's launches end",
                () -> platform().processes("platform/bin/task").isEmpty());
    }

    private static void logIn(Browser browser, String password) {
        browser.type("//input[@name='username']", "operator");
        browser.type("//input[@name='password']", password);
        browser.click("//button[. = 'Log in']");
    }

    @Test
    @Order(65)
    default void aLaunchThatWasMissedIsSkippedIfItsScheduleSaysSo() throws Exception {
        long latest = platform().latestExecution("shop-full");
        int farOffHour = OffsetDateTime.now(ZoneOffset.UTC).plusHours(12).getHour();
        platform()
                .call(
                        "POST",
                        "/tasks/schedules",
                        "scheduleName",
                        "late",
                        "taskDefinitionName",
                        "shop-full",
                        "properties",
                        "scheduler.missed=skip,scheduler.cron.zone=UTC,scheduler.cron.expression=0 " + farOffHour
                                + " * * *");
        // As the server would find it after two days' rest.
        try (Connection dataflow = platform().connect("landfall_dataflow");
                Statement statement = dataflow.createStatement()) {
            statement.execute(
                    "update landfall_schedule set next_due = next_due - interval '48 hours' where name = 'late'");
        }
        await(
                "the launch is skipped",
                () -> platform()
                        .call("GET", "/tasks/schedules/late")
                        .at("/scheduleProperties/last")
                        .asString()
                        .endsWith("skipped: the server was down"));
        assertThat(platform().latestExecution("shop-full")).isEqualTo(latest);
        assertThat(platform().call("GET", "/audit-records", "size", "1000").toString())
                .contains("so nothing due before");
        platform().call("DELETE", "/tasks/schedules/late");
    }
}
