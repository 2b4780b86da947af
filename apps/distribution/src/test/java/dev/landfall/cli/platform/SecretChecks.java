package dev.landfall.cli.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Leaks;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The marked password of {@link Orders}, through a stream and a task. {@link LocalPlatform} searches every reply for it. */
interface SecretChecks {
    LocalPlatform platform();

    @Test
    @Order(85)
    default void aTaskFillsInTheVariablesOfItsDefinition() throws Exception {
        platform()
                .call(
                        "POST",
                        "/tasks/definitions",
                        "name",
                        "daily",
                        "definition",
                        "table-sync --source=orders --target=warehouse --table=customers --target-table=ods.day_${bizdate:yyyyMMdd} --where='id > ${least}'");

        long launch = platform()
                .call(
                        "POST",
                        "/tasks/executions",
                        "name",
                        "daily",
                        "arguments",
                        "--variable=least=1990 --variable=bizdate=2026-03-01")
                .asLong();

        assertThat(platform().awaitEnd(launch).get("exitMessage").asString()).startsWith("1 table published");
        platform().awaitInWarehouse("select count(*) from ods.day_20260301", "10");
    }

    @Test
    @Order(91)
    default void aNamedConnectionsPasswordIsInItsOwnFileAndNowhereElse() throws Exception {
        assertThat(platform().processes("platform/bin/stream")).hasSize(2);
        platform().assertNoProcessShowsASecret();
        platform().call("GET", "/streams/logs/orders-live");
        for (String name : List.of("warehouse", "landfall_dataflow")) {
            try (Connection database = platform().connect(name)) {
                String rows = LocalPlatform.value(database, "select database_to_xml(true, false, '')");
                assertThat(rows).contains("<row>");
                Leaks.assertNoneIn(name, rows);
            }
        }
        Path home = platform().folder().home();
        Path own = home.resolve("connections/orders.json");
        assertThat(own).content().contains(Leaks.IN_URL);
        // PostgreSQL's tables were searched above. The rest of these are programs, and Kafka's empty indexes.
        Pattern passedOver = Pattern.compile("(warehouse/data|postgres-[^/]*)/.*|.*(\\.jar|index)");
        Leaks.assertNoneIn(
                home,
                file -> file.equals(own)
                        || passedOver.matcher(home.relativize(file).toString()).matches());
    }
}
