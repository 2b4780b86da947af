package dev.landfall.cli.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessesTest {
    @TempDir
    Path home;

    private PlatformFolder folder;
    private Process process;

    @BeforeEach
    void createFolder() throws IOException {
        folder = PlatformFolder.in(home);
    }

    @AfterEach
    void endProcess() {
        process.destroyForcibly();
    }

    @Test
    void aRecordedProcessIsStopped() throws IOException {
        startAndRecord(folder.program(Part.TASK).toString());
        assertThat(new Processes(folder).stop(Part.TASK)).isOne();
        assertThat(process.onExit()).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void anotherProgramWithARecordedIdIsLeftAlone() throws IOException {
        startAndRecord("stranger");
        assertThat(new Processes(folder).stop(Part.TASK)).isZero();
        assertThat(process.isAlive()).isTrue();
    }

    @Test
    void aProcessThatStartedLongAfterTheRecordIsLeftAlone() throws IOException {
        Path record = startAndRecord(folder.program(Part.TASK).toString());
        Files.setLastModifiedTime(record, FileTime.from(Instant.now().minus(Duration.ofHours(1))));
        assertThat(new Processes(folder).stop(Part.TASK)).isZero();
        assertThat(process.isAlive()).isTrue();
    }

    private Path startAndRecord(String name) throws IOException {
        process = new ProcessBuilder("bash", "-c", "read -r", name).start();
        return Files.createFile(folder.processes().resolve("task." + process.pid()));
    }
}
