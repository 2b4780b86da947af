package dev.landfall.testkit;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.MountableFile;

/** A server in its maker's Docker image. */
final class ContainerHost implements ServerHost {
    private final GenericContainer<?> container;

    ContainerHost(Product product, int port, String password, @Nullable ServerTls tls, List<String> serverArgs) {
        boolean postgres = product.isPostgres();
        int innerPort = postgres ? 5432 : 3306;
        // Docker would pick another port at each restart, and publish it on every interface.
        var binding = new PortBinding(Ports.Binding.bindIpAndPort(TestServer.HOST, port), ExposedPort.tcp(innerPort));
        container = new GenericContainer<>(product.image);
        container
                .withEnv(postgres ? "POSTGRES_PASSWORD" : "MYSQL_ROOT_PASSWORD", password)
                .withCommand(serverArgs.toArray(String[]::new))
                .withExposedPorts(innerPort)
                .withCreateContainerCmdModifier(
                        create -> Objects.requireNonNull(create.getHostConfig()).withPortBindings(binding));
        if (postgres) {
            container.withEnv("POSTGRES_INITDB_ARGS", "--encoding=UTF8 --locale=C");
        }
        if (tls != null) {
            tls.files()
                    .forEach((name, file) ->
                            container.withCopyFileToContainer(MountableFile.forHostPath(file), "/tls/" + name));
            // The key must belong to the server's user.
            String start =
                    "chown -R %s /tls && exec docker-entrypoint.sh \"$@\"".formatted(postgres ? "postgres" : "mysql");
            container
                    .withCreateContainerCmdModifier(create -> create.withEntrypoint("sh", "-c", start, "sh"))
                    .withCommand(Stream.concat(serverArgs.stream(), tls.serverArgs(product, "/tls").stream())
                            .toArray(String[]::new));
        }
    }

    /** Looks for the client first, because Testcontainers takes seconds to find that there is no engine. */
    static boolean dockerRuns() {
        return Programs.find("docker").isPresent()
                && DockerClientFactory.instance().isDockerAvailable();
    }

    @Override
    public void start() {
        if (container.getContainerId() == null) {
            container.start();
        } else {
            container
                    .getDockerClient()
                    .startContainerCmd(container.getContainerId())
                    .exec();
        }
    }

    @Override
    public void stop() {
        container.getDockerClient().stopContainerCmd(container.getContainerId()).exec();
    }

    @Override
    public void crash() {
        container.getDockerClient().killContainerCmd(container.getContainerId()).exec();
    }

    @Override
    public boolean isAlive() {
        return container.isRunning();
    }

    @Override
    public String log() {
        return container.getLogs();
    }

    @Override
    public void destroy() {
        container.stop();
    }
}
