package dev.landfall.cli.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.name.Digest;
import dev.landfall.testkit.StoredData;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredHomeIT {
    private static final String EXPORT = "home/exports/NAME.json";

    @TempDir
    Path folder;

    private Outcome landfall(String... arguments) throws Exception {
        return LandfallProcess.run(
                Map.of("LANDFALL_HOME", folder.resolve("home").toString()), arguments);
    }

    /** The file of an export's record is named by a digest of the exported file's URL. */
    private Path recordOf(Path exported) {
        return folder.resolve("home/exports/" + Digest.of("file://" + exported).substring(0, 32) + ".json");
    }

    private void keep(String name) throws IOException {
        StoredData.write(name, Files.readString(folder.resolve(name)));
    }

    private void restore(String name, Path to) throws IOException {
        Home.write(to, StoredData.read(name));
    }

    @Test
    void aConnectionOfFormat1GivesItsServerAndPassword() throws Exception {
        String name = "home/connections/shop.json";
        if (StoredData.MAKE) {
            new Connections(folder.resolve("home")).put("shop", "postgresql://reader@db1:5432/shop", "pa\"ss wörd");
            keep(name);
        }
        restore(name, folder.resolve(name));

        Endpoint shop = new Connections(folder.resolve("home")).resolve(Endpoint.Role.SOURCE, "shop");

        assertThat(shop.url()).isEqualTo("postgresql://reader@db1:5432/shop");
        assertThat(shop.password()).isEqualTo("pa\"ss wörd");
    }

    @Test
    void anExportsRecordOfFormat1LetsItsFileBeReplacedAndAHomeOfALaterFormatIsRefused() throws Exception {
        TestDatabase shop = Shop.create();
        Path exported = folder.toRealPath().resolve("orders.csv");
        String[] export = {
            "sync",
            shop.url(),
            exported.toString(),
            "--table",
            "orders",
            "--ledger",
            TestServer.postgres().newDatabase("ledger").url()
        };
        if (StoredData.MAKE) {
            landfall(export).exits(0);
            keep("orders.csv");
            StoredData.write(
                    EXPORT, Files.readString(recordOf(exported)).replaceFirst("(\"version\":)\"[^\"]*\"", "$1\"1\""));
        }
        restore("orders.csv", exported);
        restore(EXPORT, recordOf(exported));
        Shop.change(shop);

        landfall(export).exits(0);
        assertThat(exported).content().contains("-5.00");

        Files.writeString(folder.resolve("home/format"), "2\n");
        assertThat(landfall("demo").exits(2).err()).hasLineCount(1).contains("has format 2", "Upgrade Landfall");
        assertThat(folder.resolve("home/warehouse")).doesNotExist();
    }
}
