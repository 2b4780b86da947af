package dev.landfall.cli.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamedConnectionsIT {
    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    private Outcome landfall(String... arguments) throws Exception {
        environment.put("LANDFALL_HOME", folder.resolve("home").toString());
        return LandfallProcess.run(environment, arguments);
    }

    @Test
    void aNameWorksForASourceAShardAndATargetAndStaysANameInTheRerun() throws Exception {
        Pair pair =
                Pair.fromMariadb("create table t (id int primary key, v text)", "insert into t values (1, char(0))");
        TestDatabase shard = TestServer.mariadb().newDatabase("shard");
        shard.execute("create table t (id int primary key, v text)", "insert into t values (2, 'b')");
        String password = pair.source().password();
        environment.put("SECRET", password);
        landfall(
                        "connection",
                        "add",
                        "east",
                        pair.source().url().replace(":" + password, ""),
                        "--password-env",
                        "SECRET")
                .exits(0);
        environment.remove("SECRET");
        landfall("connection", "add", "west", shard.url()).exits(0);
        landfall("connection", "add", "dw", pair.target().url()).exits(0);
        assertThat(landfall("connection", "add", "dw", shard.url()).exits(2).err())
                .contains("--replace");

        assertThat(landfall("connection", "list").exits(0).out())
                .contains("east", pair.source().name(), "warehouse")
                .doesNotContain(password, pair.target().password());
        assertThat(landfall("sync", "east", "dw", "--shard", "west", "--name", "s", "--json")
                        .exits(3)
                        .json()
                        .get("rerun")
                        .asString())
                .contains(" sync east dw ", "--shard west");
        landfall("sync", "east", "dw", "--shard", "west", "--name", "s", "--max-rejects", "1")
                .exits(0);
        assertThat(pair.target().column("select id from ods.s_t")).containsExactly("2");

        landfall("connection", "remove", "dw").exits(0);
        assertThat(landfall("status", "--target", "dw").exits(2).err())
                .contains("no connection named dw", "east, west");
    }

    @Test
    void theBuiltInNamesStartTheEmbeddedServerWhoseAddressGoesWithIt() throws Exception {
        assertThat(landfall("sync", "shop", "warehouse").exits(2).err()).contains("landfall demo");
        landfall("demo").exits(0);

        assertThat(landfall("sync", "shop", "warehouse", "--table", "products", "--json")
                        .exits(0)
                        .counts()
                        .get(1))
                .isPositive();
        landfall("connection", "test", "warehouse").exits(0);
        assertThat(folder.resolve("home/warehouse/address.json")).doesNotExist();
    }

    @Test
    void aFolderThatIsNamedByABareWordIsStoredWithItsWholePath() throws Exception {
        // The command runs in the module's folder.
        landfall("connection", "add", "drop", "src").exits(0);

        assertThat(landfall("connection", "list").exits(0).out())
                .contains(Path.of("src").toRealPath().toString());
        assertThat(landfall("connection", "add", "other", "drop").exits(2).err())
                .contains("a URL or a path");
    }

    @Test
    void anUnknownHostFailsAtDns() throws Exception {
        environment.put(
                "LANDFALL_JAVA_OPTS",
                "-Djdk.net.hosts.file=" + Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n"));

        assertThat(landfall("connection", "test", "postgresql://me@db.invalid/crm")
                        .exits(1)
                        .out())
                .matches("dns +FAILED +The host name db.invalid is unknown.\n +Check its spelling.*\n");
    }
}
