package dev.landfall.streamtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackagingIT {
    @Test
    void theCommandHasOnlyKafkasClientAndTheTaskNothingOfKafkaOrSpringCloudStream() throws IOException {
        List<String> libraries = new ArrayList<>(names("apps/cli/target/lib"));
        assertThat(libraries.removeIf(name -> name.startsWith("kafka-clients-")))
                .isTrue();
        String task = names("apps/table-sync/target").stream()
                .filter(name -> name.endsWith("-task.jar"))
                .findFirst()
                .orElseThrow();
        try (JarFile jar = new JarFile(
                App.ROOT.resolve("apps/table-sync/target").resolve(task).toFile())) {
            jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".jar"))
                    .forEach(libraries::add);
        }

        assertThat(libraries)
                .anyMatch(name -> name.startsWith("landfall-engine"))
                .noneMatch(name -> name.matches(".*(kafka|spring-cloud-stream-\\d|landfall-streaming).*"));
    }

    private static List<String> names(String folder) throws IOException {
        try (Stream<Path> files = Files.list(App.ROOT.resolve(folder))) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }
}
