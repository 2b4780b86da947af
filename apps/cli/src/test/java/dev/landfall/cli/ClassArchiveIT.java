package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

class ClassArchiveIT {
    @TempDir
    Path cache;

    private Path launcher;

    /** As a tarball has it. The checkout's path may have a space, and Java 17 would then archive none of Landfall. */
    @BeforeEach
    void install(@TempDir Path root) throws IOException {
        Path checkout = Path.of(System.getProperty("landfall.root"));
        Files.copy(checkout.resolve("apps/cli/target/landfall.jar"), root.resolve("landfall.jar"));
        FileSystemUtils.copyRecursively(checkout.resolve("apps/cli/target/lib"), root.resolve("lib"));
        launcher = Files.copy(
                checkout.resolve("landfall"),
                Files.createDirectory(root.resolve("bin")).resolve("landfall"));
    }

    private LandfallProcess start(String javaOptions) throws IOException {
        ProcessBuilder version = new ProcessBuilder(launcher.toString(), "--version");
        version.environment().putAll(Map.of("LANDFALL_CACHE", cache.toString(), "LANDFALL_JAVA_OPTS", javaOptions));
        return new LandfallProcess(version);
    }

    /** Runs a command that must be quiet, and tells whether its classes came from the archive. */
    private boolean startsFromTheArchive() throws Exception {
        Path log = Files.createTempFile(cache, "loaded", ".log");
        try (LandfallProcess run = start("-Xlog:class+load:file=" + log + "::filecount=0")) {
            Outcome outcome = run.await().exits(0);
            assertThat(outcome.err()).isEmpty();
            assertThat(outcome.out()).matches("landfall \\d\\S+\n");
        }
        return Files.readString(log).contains("dev.landfall.cli.Landfall source: shared objects file");
    }

    private void awaitUpdaters() {
        ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(cache.toString()))
                .forEach(process -> Await.until(
                        "the archive is made",
                        () -> process.info().commandLine().isEmpty()));
    }

    @Test
    void runsAtOnceLeaveOneArchiveAndADamagedOneIsPassedOverAndMadeAgain() throws Exception {
        try (LandfallProcess other = start("")) {
            assertThat(startsFromTheArchive()).isFalse();
            other.await().exits(0);
        }
        awaitUpdaters();
        assertThat(startsFromTheArchive()).isTrue();

        Path archive;
        try (Stream<Path> files = Files.walk(cache)) {
            List<Path> kept = files.filter(file -> file.getNameCount() == cache.getNameCount() + 2)
                    .toList();
            assertThat(kept)
                    .map(file -> file.getFileName().toString())
                    .containsExactlyInAnyOrder("classes.jsa", "classes.txt", "lock", "_--version.known");
            archive = kept.get(0).resolveSibling("classes.jsa");
        }
        byte[] bytes = Files.readAllBytes(archive);
        Arrays.fill(bytes, bytes.length / 8, bytes.length / 2, (byte) 0x55);
        Files.delete(archive);
        Files.write(archive, bytes);

        assertThat(startsFromTheArchive()).isFalse();
        awaitUpdaters();
        assertThat(startsFromTheArchive()).isTrue();
        awaitUpdaters();
    }
}
