package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source that refuses what TiDB refuses. */
class TidbChecks {
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void itIsReadByACursorAndToldFromAnotherByItsAddress(String scheme) throws IOException {
        TestDatabase shop = TestServer.mysql().newDatabase("shop");
        TestDatabase target = TestServer.postgres().newDatabase("warehouse");
        shop.execute("create table t (id int primary key)", "insert into t values (1), (3)");
        try (FakeTidb tidb = new FakeTidb(shop.port());
                FakeTidb other = new FakeTidb(shop.port())) {
            String url = urlOf(shop, scheme, tidb);
            Outcome.of("connection", "test", url).exits(0);
            Outcome.of("sync", url, target.url(), "--name=s", "--cursor=id").exits(0);
            shop.execute("insert into t values (2), (4)");

            Outcome.of("sync", url, target.url(), "--name=s", "--cursor=id").exits(0);

            assertThat(target.column("select id from ods.s_t order by 1")).containsExactly("1", "2", "3", "4");
            Outcome.of("verify", url, target.url(), "--name=s").exits(0);
            assertThat(Outcome.of("sync", urlOf(shop, scheme, other), target.url(), "--name=s", "--cursor=id")
                            .err())
                    .contains("--take-over");
        }
    }

    private static String urlOf(TestDatabase database, String scheme, FakeTidb tidb) {
        return database.url(scheme).replace(":" + database.port() + "/", ":" + tidb.port() + "/") + "?sslMode=disable";
    }
}
