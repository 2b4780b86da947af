package dev.landfall.skipper;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.cloud.deployer.spi.app.AppDeployer;
import org.springframework.cloud.deployer.spi.app.AppStatus;
import org.springframework.cloud.deployer.spi.app.DeploymentState;
import org.springframework.cloud.deployer.spi.core.AppDefinition;
import org.springframework.cloud.deployer.spi.core.AppDeploymentRequest;
import org.springframework.cloud.deployer.spi.core.RuntimeEnvironmentInfo;
import org.springframework.core.io.FileSystemResource;

class LastingDeployerTest {
    /** Notes what it is asked to start, and has nothing running. */
    record Forgetful(List<AppDeploymentRequest> started) implements AppDeployer {
        @Override
        public String deploy(AppDeploymentRequest request) {
            started.add(request);
            return request.getDefinition().getName();
        }

        @Override
        public void undeploy(String id) {}

        @Override
        public AppStatus status(String id) {
            return AppStatus.of(id).generalState(DeploymentState.unknown).build();
        }

        @Override
        public RuntimeEnvironmentInfo environmentInfo() {
            throw new UnsupportedOperationException();
        }
    }

    @Test
    void anAppIsBroughtBackWithoutItsOneOffOptionsUntilItIsUndeployed(@TempDir Path folder) {
        List<AppDeploymentRequest> started = new ArrayList<>();
        Map<String, String> properties = Map.of("target", "dw", "take-over", "true", "landfall.acceptGap", "true");
        String id = new LastingDeployer(new Forgetful(started), folder)
                .deploy(new AppDeploymentRequest(
                        new AppDefinition("sink", properties),
                        new FileSystemResource("sink.jar"),
                        Map.of(),
                        List.of("--accept-gap=true", "--take-over", "--name=takeover")));
        assertThat(started.get(0).getDefinition().getProperties()).isEqualTo(properties);

        LastingDeployer restarted = new LastingDeployer(new Forgetful(started), folder);
        restarted.revive();
        assertThat(started.get(1).getDefinition().getProperties()).isEqualTo(Map.of("target", "dw"));
        assertThat(started.get(1).getCommandlineArguments()).containsExactly("--name=takeover");

        restarted.undeploy(id);
        restarted.revive();
        assertThat(started).hasSize(2);
    }
}
