package dev.landfall.syslog.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.syslog.listen.Frame;
import dev.landfall.testkit.StoredData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fixture has the name of a spool's file, and then its bytes in hex. */
class StoredSpoolTest {
    private static final String FIXTURE = "home/spool/segment.txt";
    private static final List<Frame> FRAMES = List.of(
            new Frame("<11>größer".getBytes(UTF_8), "192.0.2.1", Instant.parse("2026-01-01T00:00:00.000001Z"), null),
            new Frame(new byte[] {0, -1}, "192.0.2.2", Instant.parse("2026-01-02T00:00:00Z"), "It was cut off."));

    @Test
    void messagesThatWereSpooledInFormat1AreStillToLand(@TempDir Path made, @TempDir Path folder) throws Exception {
        if (StoredData.MAKE) {
            Segment segment = Segment.write(made, 0, FRAMES);
            StoredData.write(
                    FIXTURE,
                    segment.name() + "\n" + HexFormat.of().formatHex(Files.readAllBytes(segment.file())) + "\n");
        }
        List<String> stored = StoredData.read(FIXTURE).lines().toList();
        Files.write(folder.resolve(stored.get(0)), HexFormat.of().parseHex(stored.get(1)));

        try (Spool spool = Spool.open(folder).orElseThrow()) {
            assertThat(spool.oldest(Duration.ZERO).orElseThrow().frames())
                    .usingRecursiveComparison()
                    .isEqualTo(FRAMES);
        }
    }
}
