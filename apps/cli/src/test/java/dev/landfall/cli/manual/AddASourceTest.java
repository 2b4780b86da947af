package dev.landfall.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.manual.Page;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Builds the connectors from the page's text alone, and runs them. */
@Timeout(120)
class AddASourceTest {
    private static URLClassLoader connectors;

    private final ClassLoader usual = Thread.currentThread().getContextClassLoader();
    private final TestDatabase warehouse = TestServer.postgres().newDatabase("warehouse");

    @BeforeAll
    static void build(@TempDir Path folder) throws IOException {
        Page page = Page.of(Path.of("docs/add-a-source.md"));
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        for (String code : page.blocks("java")) {
            Matcher declared = Pattern.compile("public final class (\\w+) implements (\\w+)")
                    .matcher(code);
            assertThat(declared.find()).isTrue();
            arguments.add(Files.writeString(folder.resolve(declared.group(1) + ".java"), code)
                    .toString());
            String service = page.spans().stream()
                    .filter(span -> span.endsWith("." + declared.group(2)))
                    .findFirst()
                    .orElseThrow();
            Files.writeString(services.resolve(service), declared.group(1));
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        connectors = new URLClassLoader(new URL[] {folder.toUri().toURL()}, AddASourceTest.class.getClassLoader());
    }

    @BeforeEach
    void install() {
        Thread.currentThread().setContextClassLoader(connectors);
    }

    @AfterEach
    void uninstall() {
        Thread.currentThread().setContextClassLoader(usual);
    }

    private Outcome zones(String command, String... options) {
        return Outcome.of(Stream.concat(Stream.of(command, "zones://", warehouse.url()), Stream.of(options))
                .toArray(String[]::new));
    }

    @Test
    void aSourceOfTablesIsPreviewedSyncedTransformedAndVerified() {
        assertThat(zones("sync", "--dry-run").exits(0).out()).contains("CREATE TABLE", "Africa/");
        zones("sync", "--transform", "filter(id != 'UTC')").exits(0);

        assertThat(warehouse.count("ods.java_zones"))
                .isEqualTo(ZoneId.getAvailableZoneIds().size() - 1);
        zones("verify").exits(0);
        assertThat(zones("sync", "--where", "id = 'UTC'").exits(2).err()).contains("--where");
        assertThat(zones("sync", "--cursor", "id", "--name", "other").exits(2).err())
                .contains("--cursor");
    }

    @Test
    void aFeedGoesOnFromItsCheckpoint() {
        for (int start = 0; start < 2; start++) {
            long before = ticks();
            try (Relayed sync = Relayed.of("ticks://", warehouse.url())) {
                sync.await("more have landed", () -> ticks() > before);
            }
        }

        assertThat(warehouse.value("select count(distinct n) = count(*) and max(n) = count(*) from ods.clock_ticks"))
                .isEqualTo("t");
    }

    private long ticks() {
        return warehouse.count("pg_tables where tablename = 'clock_ticks'") == 0
                ? 0
                : warehouse.count("ods.clock_ticks");
    }
}
