package dev.landfall.cli.api;

import static dev.landfall.cli.api.FakeApi.records;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.connector.connection.Connections;
import dev.landfall.testkit.Await;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiProcessIT extends ApiFixture {
    @Test
    void aNamedConnectionsPullThatIsKilledLeavesNoFileAndIsFinishedByTheSameCommand(
            @TempDir Path home, @TempDir Path temporary) throws Exception {
        Map<String, String> environment = Map.of(
                "LANDFALL_HOME",
                home.toString(),
                "LANDFALL_JAVA_OPTS",
                "-Djava.io.tmpdir=" + temporary,
                "TENANT",
                "ours");
        new Connections(home).put("crm", url + "?api_key=k3y", "t0ken");
        url = "crm";
        String[] arguments = arguments("--paging", "offset", "--header-env", "X-Tenant=TENANT");
        api.answers(call -> {
            Thread.sleep(call.number("offset", 0) == 20 ? 600_000 : 0);
            call.reply(records(call.number("offset", 0), 10, 25));
        });
        try (LandfallProcess process = new LandfallProcess(environment, arguments)) {
            Await.until("the third page is asked for", () -> api.calls.size() == 3);
            process.kill();
        }
        assertThat(temporary).isEmptyDirectory();
        assertNothingLanded();
        api.answers(call -> call.reply(records(call.number("offset", 0), 10, 25)));
        LandfallProcess.run(environment, arguments).exits(0);
        assertLanded(25);
        assertThat(api.calls)
                .extracting(call -> String.join(
                        ",", call.header("Authorization"), call.header("X-Tenant"), call.parameter("api_key")))
                .containsOnly("Bearer t0ken,ours,k3y");
    }
}
