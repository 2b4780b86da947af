package dev.landfall.connector.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionsTest {
    @TempDir
    Path folder;

    private Connections connections() {
        return new Connections(folder.resolve("home"));
    }

    private Endpoint resolve(String name) {
        return connections().resolve(Endpoint.Role.SOURCE, name);
    }

    @Test
    void anyPasswordComesBackAsItWasAndOnlyTheOwnerCanReadIt() throws IOException {
        Random random = new Random(4);
        for (int i = 0; i < 20; i++) {
            String password =
                    new String(random.ints(12, 0, i % 2 == 0 ? 128 : 0xD000).toArray(), 0, 12);
            connections().put("crm", "postgresql://me@db/crm", password);
            assertThat(resolve("crm").password()).isEqualTo(password);
        }

        List<String> modes = new ArrayList<>();
        try (Stream<Path> files = Files.walk(connections().home())) {
            for (Path file : files.toList()) {
                modes.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
            }
        }
        assertThat(modes).containsExactly("rwx------", "rwx------", "rw-------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../crm", "a.csv", "", "Crm", "a:b"})
    void aNameIsNeverAPathOrAUrl(String name) {
        assertThatThrownBy(() -> connections().put(name, "postgresql://me@db/crm", null))
                .hasMessageContaining("A connection's name is");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aLaterFormatAndADamagedFileAreRefusedWithoutQuotingThem() throws IOException {
        connections().put("crm", "postgresql://me@db/crm", null);
        Path file = connections().home().resolve("connections/crm.json");

        Files.writeString(file, "{\"format\": 2}");
        assertThatThrownBy(() -> resolve("crm")).hasMessageContaining("Upgrade Landfall");
        Files.writeString(file, "{\"password\": hunter2");
        assertThatThrownBy(() -> resolve("crm")).hasMessageContaining("damaged").hasMessageNotContaining("hunter2");
        connections().remove("crm");
        assertThatThrownBy(() -> resolve("crm"))
                .hasMessageContaining("no connection named crm, and no file or folder of that name in /");
    }

    @Test
    void theBuiltInNamesFollowTheEmbeddedServerUntilTheUserDefinesThem() throws IOException {
        assertThatThrownBy(() -> resolve("warehouse")).hasMessageContaining("not running");
        EmbeddedAddress.publish(connections().home(), "postgresql://landfall@127.0.0.1:1/", "p");
        connections().put("shop", "mysql://me:secret@db/shop", null);

        assertThat(resolve("warehouse").url()).isEqualTo("postgresql://landfall@127.0.0.1:1/warehouse");
        assertThat(resolve("warehouse").password()).isEqualTo("p");
        assertThat(resolve("shop").url()).isEqualTo("mysql://me@db/shop");
    }
}
