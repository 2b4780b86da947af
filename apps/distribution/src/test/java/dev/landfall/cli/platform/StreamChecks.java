package dev.landfall.cli.platform;

import static dev.landfall.cli.platform.LocalPlatform.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Streams, and what outlasts a crash or a restart of the platform. */
interface StreamChecks {
    LocalPlatform platform();

    @Test
    @Order(80)
    default void aStreamCreatesATableAndFollowsAnAddedColumn() throws Exception {
        Orders.connect(platform());
        platform()
                .shell(
                        "stream deploy --name orders-live",
                        "stream deploy --name shop-prices --properties \"app.jdbc-reader.key=id,app.jdbc-reader.where=id>0 and 'a'<>'b|c'\"")
                .exits(0);
        assertThat(platform()
                        .call("GET", "/streams/definitions/shop-prices")
                        .get("dslText")
                        .asString())
                .contains("--key=id", "--where='id>0 and ''a''<>''b|c'''")
                .doesNotContain("******");
        platform().awaitInWarehouse("select count(price) from examples.prices", "200");
        platform().call("DELETE", "/streams/deployments/shop-prices");
        platform().awaitInWarehouse("select count(*) from " + Orders.LANDED, "2000");
        Orders.DATABASE.execute("alter table customers add tier text; update customers set tier = 'gold' where id = 1");
        platform().awaitInWarehouse("select tier from " + Orders.LANDED + " where id = 1", "gold");
    }

    @Test
    @Order(100)
    default void upHealsKilledPartsAndDownThenUpBringsEverythingBack() throws Exception {
        platform().kill(Part.KAFKA);
        platform().kill(Part.SKIPPER);
        platform().up();
        assertThat(platform().processes("platform/bin/stream")).hasSize(2);
        Orders.DATABASE.execute("update customers set tier = 'silver' where id = 2");
        platform().awaitInWarehouse("select tier from " + Orders.LANDED + " where id = 2", "silver");

        OffsetDateTime due = OffsetDateTime.now(ZoneOffset.UTC).plusSeconds(10);
        platform()
                .call(
                        "POST",
                        "/tasks/schedules",
                        "scheduleName",
                        "missed",
                        "taskDefinitionName",
                        "shop-changes",
                        "properties",
                        "scheduler.cron.zone=UTC,scheduler.cron.expression=%1$tS %1$tM %1$tH * * *".formatted(due));
        platform().kill(Part.DATAFLOW);
        platform().kill(Part.SKIPPER);
        platform().landfall("down").exits(0);
        assertThat(platform().processes("")).isEmpty();

        platform().up();
        Orders.DATABASE.execute("update customers set tier = 'bronze' where id = 3");
        assertThat(platform()
                        .call("GET", "/tasks/definitions/roles")
                        .get("dslText")
                        .asString())
                .isEqualTo("table-sync");
        assertThat(platform()
                        .send(platform()
                                .request(
                                        "viewer",
                                        "GET",
                                        "/tasks/logs/"
                                                + platform()
                                                        .execution(1)
                                                        .get("externalExecutionId")
                                                        .asString()))
                        .body())
                .contains("2 tables published");
        await(
                "the stream shows as deployed",
                () -> platform()
                        .call("GET", "/streams/definitions/orders-live")
                        .get("status")
                        .asString()
                        .equals("deployed"));
        platform().awaitInWarehouse("select tier from " + Orders.LANDED + " where id = 3", "bronze");
        await(
                "the missed launch is made up for",
                () -> platform()
                        .call("GET", "/tasks/schedules/missed")
                        .at("/scheduleProperties/last")
                        .asString()
                        .startsWith("%1$tFT%1$tTZ launched".formatted(due)));
        platform().call("DELETE", "/streams/deployments/orders-live");
        await(
                "the stream's apps end",
                () -> platform().processes("platform/bin/stream").isEmpty());
    }
}
