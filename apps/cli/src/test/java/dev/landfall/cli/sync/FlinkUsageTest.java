package dev.landfall.cli.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused before any job is sent. The tests that need a cluster are in {@code apps/flink-job}. */
class FlinkUsageTest {
    private static final String DATABASE = "postgresql://user@127.0.0.1:" + TestServer.freePort() + "/db";
    private static final String NO_CLUSTER = "http://127.0.0.1:" + TestServer.freePort();

    private static Outcome sync(String cluster, String arguments) {
        return Outcome.of(
                ("sync " + arguments.replace("DB", DATABASE) + " --engine flink --flink-url " + cluster).split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ./orders.csv DB                               | cannot reach this machine's files
            http://127.0.0.1/orders DB                    | read only databases
            jdbc:sqlite:shop.db DB --driver sqlite.jar    | do not have this machine's --driver
            DB                                            | The embedded warehouse listens only on this machine
            DB ./out.csv                                  | write only to a database that holds its own ledger
            DB ./out.csv --ledger DB                      | write only to a database that holds its own ledger
            DB DB --follow --cursor at                    | is for loads that end
            DB DB --follow                                | --engine
            mqtt://127.0.0.1 DB --topic t                 | --engine does not apply
            postgresql://u:hunter2@127.0.0.1/db DB        | Give the source's with --source-password-env
            DB postgresql://u:hunter2@127.0.0.1/db        | Give the target's with --target-password-env
            DB DB --shard postgresql://u:hunter2@127.0.0.1/db | a named connection
            """)
    void whatWorkersCouldNotDoIsRefusedWithTheReason(String arguments, String reason) {
        assertThat(sync(NO_CLUSTER, arguments).exits(2).err()).contains(reason).doesNotContain("hunter2");
    }

    @Test
    void theEngineAndItsAddressNeedEachOther() {
        assertThat(Outcome.of("sync", DATABASE, DATABASE, "--engine", "flink")
                        .exits(2)
                        .err())
                .contains("needs --flink-url");
        assertThat(Outcome.of("sync", DATABASE, DATABASE, "--flink-url", NO_CLUSTER)
                        .exits(2)
                        .err())
                .contains("needs --engine flink");
        assertThat(sync("http://me:hunter2@127.0.0.1", "DB DB").exits(2).err())
                .contains("with no login")
                .doesNotContain("hunter2");
    }

    @Test
    void aClusterThatIsNotThereIsNamedBeforeAnyDatabaseIsOpened() {
        assertThat(sync(NO_CLUSTER, "DB DB").exits(1).err())
                .contains("Cannot reach the Flink cluster at " + NO_CLUSTER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"flink-version": "1.20.3"}                                    | runs Flink 1.20.3, and Landfall's job is built for Flink 2
            {"flink-version": "2.2.1", "features": {"web-submit": false}}  | web.submit.enable: true
            <html>Welcome</html>                                           | does not answer as Flink does
            """)
    void aServerThatCouldNotRunTheJobIsRefused(String config, String reason) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/config", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(config.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try {
            assertThat(sync("http://127.0.0.1:" + server.getAddress().getPort(), "DB DB")
                            .exits(2)
                            .err())
                    .contains(reason);
        } finally {
            server.stop(0);
        }
    }
}
