package dev.landfall.cli.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.StoredData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredPlatformTest {
    private static final String PORTS = "home/platform/config/ports.json";
    private static final String PASSWORD = "home/platform/passwords/viewer";

    @Test
    void aPlatformOfFormat1KeepsItsPortsAndPasswords(@TempDir Path parent) throws IOException {
        PlatformFolder folder = PlatformFolder.in(parent.resolve("home"));
        Ports ports = new Ports(9393, 10_001, 10_002, 10_003);
        if (StoredData.MAKE) {
            ports.save(folder);
            StoredData.write(PORTS, Files.readString(parent.resolve(PORTS)));
            folder.password("viewer");
            StoredData.write(
                    PASSWORD, Files.readString(parent.resolve(PASSWORD)).replaceAll("\\p{XDigit}", "0"));
        }
        for (String name : List.of(PORTS, PASSWORD)) {
            Files.writeString(parent.resolve(name), StoredData.read(name));
        }

        assertThat(Ports.saved(folder)).contains(ports);
        assertThat(folder.password("viewer")).isEqualTo("0".repeat(48));
    }
}
