package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.Await;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveIT {
    @TempDir
    Path cache;

    /** Runs a command that must be quiet, and tells whether its classes came from the archive. */
    private boolean startsFromTheArchive() throws Exception {
        Path log = Files.createTempFile(cache, "loaded", ".log");
        Outcome outcome = LandfallProcess.run(
                Map.of(
                        "LANDFALL_CACHE",
                        cache.toString(),
                        "LANDFALL_JAVA_OPTS",
                        "-Xlog:class+load:file=" + log + "::filecount=0"),
                "--version");
        assertThat(outcome.exits(0).err()).isEmpty();
        assertThat(outcome.out()).matches("landfall \\d\\S+\n");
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
        try (LandfallProcess other = new LandfallProcess(Map.of("LANDFALL_CACHE", cache.toString()), "--version")) {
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
