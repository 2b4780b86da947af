package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestServer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

class MetricsIT {
    private final HttpClient client = HttpClient.newHttpClient();
    private int port;

    /** The status and the body, or nothing while no one listens. */
    private String get(String path) {
        return client.sendAsync(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .handle((response, failure) -> response == null ? "" : response.statusCode() + " " + response.body())
                .join();
    }

    private double lag() {
        return Double.parseDouble(
                get("/metrics").replaceFirst("(?s).*landfall_lag_seconds\\{table=\"ods.s_t\"} (\\S+).*", "$1"));
    }

    @Test
    void aFollowingRunCountsRowsAndRejectsAndIsDownDuringAnOutage() throws Exception {
        Pair direct = Pair.fromMariadb(
                "create table t (id int primary key auto_increment, v text)",
                "insert into t values (1, 'a'), (2, char(0))");
        try (TcpProxy proxy = new TcpProxy(TestServer.mariadb())) {
            Pair pair = new Pair(direct.source().through(proxy), direct.target());
            String[] arguments;
            try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = taken.getLocalPort();
                arguments = pair.arguments(
                        "sync", "--cursor", "id", "--follow", "--interval", "200ms", "--metrics-port", "" + port);
                assertThat(Outcome.of(arguments).exits(2).err()).contains("Cannot listen on 127.0.0.1:" + port);
            }
            try (LandfallProcess process = new LandfallProcess(arguments)) {
                Await.until(
                        "the first poll counts",
                        () -> get("/metrics").contains("written_total{table=\"ods.s_t\"} 1.0\n"));
                assertThat(get("/metrics")).contains("landfall_rows_rejected_total{table=\"ods.s_t\"} 1.0\n");
                assertThat(get("/health")).startsWith("200 ");
                direct.source().execute("insert into t values (3, 'c')");
                Await.until(
                        "a later poll adds", () -> get("/metrics").contains("written_total{table=\"ods.s_t\"} 2.0\n"));

                proxy.close();
                Await.until("the outage shows", () -> get("/health").startsWith("503 "));
                double lag = lag();
                Await.until("the lag grows", () -> lag() > lag + 1);

                process.signal("TERM");
                process.await().exits(0);
            }
        }
    }
}
