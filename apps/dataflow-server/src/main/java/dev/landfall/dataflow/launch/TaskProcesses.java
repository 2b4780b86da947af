package dev.landfall.dataflow.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.springframework.cloud.deployer.spi.core.AppDeploymentRequest;
import org.springframework.cloud.deployer.spi.core.RuntimeEnvironmentInfo;
import org.springframework.cloud.deployer.spi.local.AbstractLocalDeployerSupport;
import org.springframework.cloud.deployer.spi.local.LocalDeployerProperties;
import org.springframework.cloud.deployer.spi.task.LaunchState;
import org.springframework.cloud.deployer.spi.task.TaskLauncher;
import org.springframework.cloud.deployer.spi.task.TaskStatus;

/**
 * Runs each launch as a process. Data Flow's local launcher forgets a launch, and its log, at the next one, and takes
 * a task for ended as soon as it has been asked to stop.
 */
public final class TaskProcesses extends AbstractLocalDeployerSupport implements TaskLauncher {
    private static final int SHOWN_LOG_BYTES = 1 << 20;
    private static final Pattern LAUNCH_ID = Pattern.compile("[\\w.-]+");

    private record Launch(String task, Process process) {}

    private final Map<String, Launch> running = new ConcurrentHashMap<>();
    private final Path java;
    private final Path logs;

    /** Takes the program that stands in for {@code java}, and the folder for the logs. */
    TaskProcesses(Path java, Path logs) {
        super(inheritingEnvironment());
        this.java = java;
        this.logs = logs;
    }

    /** An option can name any variable as the one that holds a password. */
    private static LocalDeployerProperties inheritingEnvironment() {
        var properties = new LocalDeployerProperties();
        properties.setEnvVarsToInherit(new String[] {".*"});
        return properties;
    }

    @Override
    public synchronized String launch(AppDeploymentRequest request) {
        String task = request.getDefinition().getName();
        if (getRunningTaskExecutionCount() >= getMaximumConcurrentTasks()) {
            throw new IllegalStateException("Cannot launch %s: %d tasks are running, which is the limit."
                    .formatted(task, getMaximumConcurrentTasks()));
        }
        String id = task.replaceAll("[^\\w.-]", "_") + "-" + UUID.randomUUID();
        ProcessBuilder builder =
                buildProcessBuilder(request, request.getDefinition().getProperties(), Optional.empty(), id);
        builder.command().set(0, java.toString());
        try {
            Process process = builder.directory(Files.createDirectories(logs).toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log(id).toFile())
                    .start();
            process.getOutputStream().close();
            running.put(id, new Launch(task, process));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot launch " + task + ": " + e.getMessage(), e);
        }
        return id;
    }

    /** Whether any launch of this definition still has a process. */
    public boolean isRunning(String task) {
        return alive().values().stream().anyMatch(launch -> launch.task().equals(task));
    }

    private Map<String, Launch> alive() {
        running.values().removeIf(launch -> !launch.process().isAlive());
        return running;
    }

    @Override
    public void cancel(String id) {
        Launch launch = running.get(id);
        if (launch != null) {
            launch.process().destroy();
        }
    }

    /** How a launch ended is in its execution's record. */
    @Override
    public TaskStatus status(String id) {
        return new TaskStatus(id, alive().containsKey(id) ? LaunchState.running : LaunchState.unknown, Map.of());
    }

    @Override
    public String getLog(String id) {
        try (RandomAccessFile file = new RandomAccessFile(log(id).toFile(), "r")) {
            long length = file.length();
            byte[] tail = new byte[(int) Math.min(length, SHOWN_LOG_BYTES)];
            file.seek(length - tail.length);
            file.readFully(tail);
            return new String(tail, UTF_8);
        } catch (IOException e) {
            return "This launch has no log.";
        }
    }

    @Override
    public void cleanup(String id) {
        try {
            Files.deleteIfExists(log(id));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void destroy(String task) {
        // A definition has nothing here but its launches, which are cleaned up one by one.
    }

    @Override
    public RuntimeEnvironmentInfo environmentInfo() {
        return createRuntimeEnvironmentInfo(TaskLauncher.class, getClass());
    }

    @Override
    public int getMaximumConcurrentTasks() {
        return getLocalDeployerProperties().getMaximumConcurrentTasks();
    }

    @Override
    public int getRunningTaskExecutionCount() {
        return alive().size();
    }

    private Path log(String id) throws NoSuchFileException {
        if (!LAUNCH_ID.matcher(id).matches()) {
            throw new NoSuchFileException(id);
        }
        return logs.resolve(id + ".log");
    }
}
