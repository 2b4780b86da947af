package dev.landfall.skipper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.springframework.cloud.deployer.spi.app.AppDeployer;
import org.springframework.cloud.deployer.spi.app.AppScaleRequest;
import org.springframework.cloud.deployer.spi.app.AppStatus;
import org.springframework.cloud.deployer.spi.app.DeploymentState;
import org.springframework.cloud.deployer.spi.core.AppDefinition;
import org.springframework.cloud.deployer.spi.core.AppDeploymentRequest;
import org.springframework.cloud.deployer.spi.core.RuntimeEnvironmentInfo;
import org.springframework.core.io.FileSystemResource;

/** Keeps a file for each deployed app, because the local deployer knows its apps only until it stops. */
final class LastingDeployer implements AppDeployer {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** What an app is told for one start only, and must not be told each time that it is brought back. */
    private static final Pattern ONE_OFF = Pattern.compile("(?i)(--|.*\\.)?(take-?over|accept-?gap)(=.*)?");

    record Deployment(
            String id,
            String name,
            String jar,
            Map<String, String> appProperties,
            Map<String, String> deployerProperties,
            List<String> arguments) {

        AppDeploymentRequest request() {
            return new AppDeploymentRequest(
                    new AppDefinition(name, appProperties), new FileSystemResource(jar), deployerProperties, arguments);
        }

        Deployment withCount(int count) {
            Map<String, String> scaled = new HashMap<>(deployerProperties);
            scaled.put(COUNT_PROPERTY_KEY, Integer.toString(count));
            return new Deployment(id, name, jar, appProperties, scaled, arguments);
        }
    }

    private final AppDeployer local;
    private final Path folder;

    LastingDeployer(AppDeployer local, Path folder) {
        this.local = local;
        this.folder = folder;
    }

    /** Starts every app that should be running and is not. */
    synchronized void revive() {
        for (Deployment deployment : deployments()) {
            AppStatus status = local.status(deployment.id());
            if (status.getInstances().isEmpty()
                    || status.getInstances().values().stream()
                            .anyMatch(instance -> instance.getState() == DeploymentState.failed)) {
                stop(deployment.id());
                local.deploy(deployment.request());
            }
        }
    }

    synchronized Map<String, DeploymentState> states() {
        Map<String, DeploymentState> states = new TreeMap<>();
        deployments()
                .forEach(deployment ->
                        states.put(deployment.id(), status(deployment.id()).getState()));
        return states;
    }

    private static Map<String, String> lasting(Map<String, String> properties) {
        Map<String, String> kept = new LinkedHashMap<>(properties);
        kept.keySet().removeIf(name -> ONE_OFF.matcher(name).matches());
        return kept;
    }

    @Override
    public synchronized String deploy(AppDeploymentRequest request) {
        try {
            String jar = request.getResource().getFile().getAbsolutePath();
            String id = local.deploy(request);
            AppDefinition app = request.getDefinition();
            save(new Deployment(
                    id,
                    app.getName(),
                    jar,
                    lasting(app.getProperties()),
                    request.getDeploymentProperties(),
                    request.getCommandlineArguments().stream()
                            .filter(argument -> !ONE_OFF.matcher(argument).matches())
                            .toList()));
            return id;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void undeploy(String id) {
        try {
            Files.deleteIfExists(file(id));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        stop(id);
    }

    @Override
    public synchronized void scale(AppScaleRequest request) {
        local.scale(request);
        try {
            Path file = file(request.getDeploymentId());
            save(JSON.readValue(file.toFile(), Deployment.class).withCount(request.getCount()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public AppStatus status(String id) {
        return local.status(id);
    }

    @Override
    public String getLog(String id) {
        return local.getLog(id);
    }

    @Override
    public RuntimeEnvironmentInfo environmentInfo() {
        return local.environmentInfo();
    }

    private void stop(String id) {
        if (!local.status(id).getInstances().isEmpty()) {
            local.undeploy(id);
        }
    }

    private void save(Deployment deployment) throws IOException {
        Path draft = Files.createDirectories(folder).resolve("draft");
        Files.write(draft, JSON.writeValueAsBytes(deployment), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        Files.move(draft, file(deployment.id()), ATOMIC_MOVE);
    }

    private List<Deployment> deployments() {
        List<Deployment> deployments = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Files.createDirectories(folder), "*.json")) {
            for (Path file : files) {
                deployments.add(JSON.readValue(file.toFile(), Deployment.class));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return deployments;
    }

    private Path file(String id) {
        return folder.resolve(URLEncoder.encode(id, UTF_8) + ".json");
    }
}
