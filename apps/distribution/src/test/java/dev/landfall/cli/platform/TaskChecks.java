package dev.landfall.cli.platform;

import static dev.landfall.cli.platform.LocalPlatform.await;
import static dev.landfall.cli.platform.LocalPlatform.value;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Launching, stopping and restarting tasks. */
interface TaskChecks {
    LocalPlatform platform();

    @Test
    @Order(70)
    default void aKilledOrStoppedJobRestartsWithItsOwnPropertiesAndArgumentsAndTheNextLaunchHasNone() throws Exception {
        try (Connection shop = platform().connect("shop");
                Statement lock = shop.createStatement();
                Connection warehouse = platform().connect("warehouse")) {
            shop.setAutoCommit(false);
            lock.execute("lock table products");
            long killed = platform()
                    .call(
                            "POST",
                            "/tasks/executions",
                            "name",
                            "shop-full",
                            "properties",
                            "app.table-sync.table=products,app.table-sync.name=again",
                            "arguments",
                            "channels=2 --where=\"id <= 200 - 50\"")
                    .asLong();
            String job = awaitJob(killed);
            platform().assertNoProcessShowsASecret();
            platform().kill(Part.TASK);
            assertThat(platform().awaitEnd(killed).get("exitMessage").asString())
                    .contains("Restart");
            assertThat(platform().call("GET", job).at("/jobExecution/status").asString())
                    .isEqualTo("FAILED");

            JsonNode unstarted = platform().awaitEnd(platform().launch("shop-full", "app.table-sync.channels=none"));
            assertThat(unstarted.get("exitMessage").asString()).contains("--channels");
            assertThat(unstarted.get("taskExecutionStatus").asString()).isEqualTo("ERROR");

            platform().call("PUT", job, "restart", "true");
            job = awaitJob(killed + 2);
            platform().call("POST", "/tasks/executions/" + (killed + 2));
            assertThat(platform().awaitEnd(killed + 2).get("exitCode").asInt()).isNotZero();
            shop.rollback();

            platform().call("PUT", job, "restart", "true");
            assertThat(platform().awaitEnd(killed + 3).get("exitCode").asInt()).isZero();
            assertThat(value(warehouse, "select count(*) from ods.again_products"))
                    .isEqualTo("150");
            assertThat(platform()
                            .awaitEnd(platform().launch("shop-full", ""))
                            .get("exitMessage")
                            .asString())
                    .startsWith("4 tables published");
        }
    }

    @Test
    @Order(75)
    default void aTaskReadsThroughAConnectionThatTheUserHasNamed() throws Exception {
        platform().changeShop("create database crm");
        try (Connection crm = platform().connect("crm");
                Statement statement = crm.createStatement()) {
            statement.execute("create table leads as select 7 as id");
        }
        URI server = platform().postgres("crm");
        String[] login = server.getUserInfo().split(":", 2);
        Path password = Files.writeString(platform().folder().home().resolve("crm-password"), login[1]);
        platform()
                .landfall(
                        "connection",
                        "add",
                        "mine",
                        "postgresql://%s@127.0.0.1:%s/crm".formatted(login[0], server.getPort()),
                        "--password-file=" + password)
                .exits(0);
        platform()
                .call(
                        "POST",
                        "/tasks/definitions",
                        "name",
                        "crm",
                        "definition",
                        "table-sync --source=mine --target=warehouse");
        platform().awaitEnd(platform().launch("crm", ""));
        platform().awaitInWarehouse("select id from ods.crm_leads", "7");
    }

    private String awaitJob(long execution) {
        await(
                "the job starts",
                () -> !platform().execution(execution).get("jobExecutionIds").isEmpty());
        return "/jobs/executions/"
                + platform().execution(execution).at("/jobExecutionIds/0").asLong();
    }
}
