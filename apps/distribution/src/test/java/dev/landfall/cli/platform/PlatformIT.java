package dev.landfall.cli.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** One platform's life from {@code up} to {@code down}, in order, since it is slow to start. Each interface has the tests of one subject. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PlatformIT implements AccessChecks, DashboardChecks, LaunchChecks, TaskChecks, StreamChecks, SecretChecks {
    private static LocalPlatform platform;
    private static JsonNode up;

    @BeforeAll
    static void up(@TempDir Path folder) throws Exception {
        platform = new LocalPlatform(new Unpacked(folder));
        up = platform.up().json();
    }

    @AfterAll
    static void downLeavesNothingRunning() throws Exception {
        platform.landfall("down").exits(0);
        assertThat(platform.processes("")).isEmpty();
    }

    @Override
    public LocalPlatform platform() {
        return platform;
    }

    @Test
    @Order(1)
    void upAgainStartsNothingAndATakenPortIsOneLine() throws Exception {
        assertThat(up.get("dashboard").asString()).isEqualTo(platform.address() + "/dashboard");
        assertThat(Files.getPosixFilePermissions(Path.of(up.get("passwordFile").asString())))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        List<ProcessHandle> before = platform.processes("platform");
        assertThat(platform.up().json()).isEqualTo(up);
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(platform.landfall("up", "--port=" + taken.getLocalPort())
                            .exits(2)
                            .err())
                    .hasLineCount(1)
                    .contains("--port");
        }
        assertThat(platform.processes("platform")).hasSize(3).hasSameElementsAs(before);
    }
}
