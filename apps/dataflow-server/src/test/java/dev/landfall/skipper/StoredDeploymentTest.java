package dev.landfall.skipper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.skipper.LastingDeployerTest.Forgetful;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.cloud.deployer.spi.core.AppDefinition;
import org.springframework.cloud.deployer.spi.core.AppDeploymentRequest;
import org.springframework.core.io.FileSystemResource;

class StoredDeploymentTest {
    private static final boolean MAKE = System.getenv("LANDFALL_MAKE_FIXTURES") != null;
    private static final Path FOLDER =
            Path.of("../..", MAKE ? "target/fixtures" : "fixtures/format-1", "home/platform/deployments");

    @Test
    void aStreamAppThatWasDeployedInFormat1IsBroughtBack() {
        AppDeploymentRequest deployed = new AppDeploymentRequest(
                new AppDefinition("sink", Map.of("target", "dw")),
                new FileSystemResource("/opt/landfall/sink.jar"),
                Map.of("spring.cloud.deployer.count", "2"),
                List.of("--name=shop"));
        if (MAKE) {
            new LastingDeployer(new Forgetful(new ArrayList<>()), FOLDER).deploy(deployed);
        }
        List<AppDeploymentRequest> started = new ArrayList<>();

        new LastingDeployer(new Forgetful(started), FOLDER).revive();

        assertThat(started).singleElement().usingRecursiveComparison().isEqualTo(deployed);
    }
}
