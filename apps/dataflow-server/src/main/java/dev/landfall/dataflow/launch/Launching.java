package dev.landfall.dataflow.launch;

import java.nio.file.Path;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cloud.dataflow.core.Launcher;
import org.springframework.cloud.dataflow.core.TaskPlatform;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Puts {@link TaskProcesses} in the place of the local platform's launcher. */
@Configuration(proxyBeanMethods = false)
class Launching {
    @Bean
    TaskProcesses taskProcesses(
            List<TaskPlatform> platforms,
            @Value("${landfall.task.java}") String java,
            @Value("${landfall.task.logs}") String logs) {
        var processes = new TaskProcesses(Path.of(java), Path.of(logs));
        for (TaskPlatform platform : platforms) {
            for (Launcher launcher : platform.getLaunchers()) {
                launcher.setTaskLauncher(processes);
                launcher.setDescription("Processes on this machine");
            }
        }
        return processes;
    }
}
