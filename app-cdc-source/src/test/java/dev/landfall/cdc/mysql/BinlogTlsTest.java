package dev.landfall.cdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import dev.landfall.connector.Endpoint;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.testkit.Certificates;
import dev.landfall.testkit.ServerTls;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a capture the driver connects first, and so would hide whether the log's connection makes its own checks. */
class BinlogTlsTest {
    @Test
    void theLogsConnectionChecksTheAuthorityAndTheHostItself(@TempDir Path folder) throws Exception {
        Certificates authority = Certificates.make(folder, "authority");
        Certificates stranger = Certificates.make(folder, "stranger");
        ServerTls tls = new ServerTls(authority.issue("server"), authority.certificate());
        try (TestServer server = TestServer.newMariadb(tls, "--log-bin=binlog")) {
            TestDatabase shop = server.newDatabase("shop");
            for (String scheme : MySqlDialect.SCHEMES) {
                String url = shop.url(scheme) + "?";
                String alias = url.replace(shop.host(), "localhost");

                assertThat(connect(url + authority.trustedIn(scheme))).isEqualTo("connected");
                assertThat(connect(url + stranger.trustedIn(scheme))).contains("is not trusted");
                assertThat(connect(url + "sslMode=verify-ca")).contains("is not trusted");
                assertThat(connect(alias + authority.trustedIn(scheme))).contains("is not for localhost");
                assertThat(connect(alias + authority.trustedIn(scheme) + "&sslMode=verify-ca"))
                        .isEqualTo("connected");
            }
        }
    }

    private static String connect(String url) throws Exception {
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, url);
        ServerAddress address = ServerAddress.of(endpoint, 0);
        BinaryLogClient client =
                new BinaryLogClient(address.host(), address.port(), address.user(), endpoint.password());
        new BinlogTls(address).applyTo(client);
        client.setKeepAlive(false);
        // It returns at the log's end.
        client.setBlocking(false);
        try {
            client.connect();
            return "connected";
        } catch (IOException e) {
            return MySqlDialect.INSTANCE
                    .tls(address.scheme())
                    .explain(e, address)
                    .orElseThrow(() -> e);
        }
    }
}
