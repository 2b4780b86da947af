package dev.landfall.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.jobs.Launch;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two plugins that both declare {@code --size}: as a number in one, and as a flag in the other. */
class PluginOptionsIT {
    private static final String CONNECTOR = """
            import dev.landfall.connector.*;
            import dev.landfall.connector.error.*;
            import dev.landfall.connector.option.*;
            import dev.landfall.connector.source.*;
            import java.util.List;

            public class Sample implements SourceConnector {
                static final Option<?> SIZE = %2$s;
                static final Option<String> PIN = Option.text("%1$s-pin", "PIN", "A secret.").secret();

                static {
                    System.err.println("Loaded %1$s.");
                }

                public List<String> schemes() { return List.of("%1$s"); }
                public List<Option<?>> options() { return List.of(SIZE, PIN); }
                public SourceCapabilities capabilities() { return SourceCapabilities.of(); }

                public Source open(Endpoint endpoint, Options options) {
                    throw LandfallException.usage("%1$s has size " + options.value(SIZE));
                }
            }
            """;

    @TempDir
    static Path home;

    private static String target;

    @BeforeAll
    static void install() throws IOException {
        plugin("alpha", "Option.flag(\"size\", \"A flag.\")");
        plugin("beta", "Option.one(\"size\", \"N\", Parsers.between(1, 9), \"A number.\").withDefault(\"4\")");
        target = TestServer.postgres().newDatabase("plugin_options").url();
    }

    private static void plugin(String scheme, String size) throws IOException {
        Path build = home.resolve("build/" + scheme);
        Path services = Files.createDirectories(build.resolve("META-INF/services"));
        Path source = Files.writeString(build.resolve("Sample.java"), CONNECTOR.formatted(scheme, size));
        Files.writeString(services.resolve("dev.landfall.connector.source.SourceConnector"), "Sample\n");
        Files.writeString(services.resolveSibling("landfall-plugin.properties"), "api=1\nschemes=" + scheme);
        Path plugins = Files.createDirectories(
                home.resolve("plugins"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path jar = plugins.resolve(scheme + ".jar");
        tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
        tool("jar", "cf", jar.toString(), "-C", build.toString(), ".");
        Files.setPosixFilePermissions(jar, PosixFilePermissions.fromString("rw-------"));
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private static Outcome run(String... arguments) throws Exception {
        return LandfallProcess.run(Map.of("LANDFALL_HOME", home.toString()), arguments);
    }

    @Test
    void theCommandLineReadsANameAsThePluginOfItsUrlDoesAndLoadsNoOther() throws Exception {
        assertThat(run("sync", "beta://x", "--size", "7", target).exits(2).err())
                .contains("beta has size 7")
                .doesNotContain("alpha");
        assertThat(run("sync", "alpha://x", "--size", target).exits(2).err())
                .contains("alpha has size true")
                .doesNotContain("beta");
    }

    @Test
    void anOptionIsSavedInAJobFileAndReadFromIt() throws Exception {
        Path job = home.resolve("job.yaml");

        run("sync", "beta://x", target, "--size", "8", "--save-job", job.toString())
                .exits(0);

        assertThat(job).content().contains("size: 8");
        assertThat(run(
                                "run",
                                job.toString(),
                                "--target",
                                target,
                                "--target-password-env",
                                "PATH",
                                "--beta-pin",
                                "1",
                                "--save-job",
                                job + ".2")
                        .exits(2)
                        .err())
                .contains("--beta-pin holds a secret");
        Files.writeString(job, "source: beta://x\ntarget: " + target + "\nsize: 8\n");
        assertThat(run("run", job.toString()).exits(2).err())
                .contains("beta has size 8")
                .doesNotContain("alpha");
    }

    @Test
    void anotherSourceIsRefusedAPluginsOption() throws Exception {
        assertThat(run("sync", target, target, "--beta-pin", "hunter2").exits(2).err())
                .contains("--beta-pin does not apply to postgresql://. It is for these sources: beta.")
                .doesNotContain("hunter2");
    }

    @Test
    void theTaskTakesAPluginsOption() throws Exception {
        ProcessBuilder task = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Task.class.getName(),
                "--source=beta://x",
                "--size=3");
        task.environment().put("LANDFALL_HOME", home.toString());

        try (LandfallProcess process = new LandfallProcess(task)) {
            assertThat(process.await().exits(0).out()).contains("size=[3]");
        }
    }

    /** Reads its arguments as the task does. */
    static final class Task {
        private Task() {}

        public static void main(String[] arguments) {
            new Launch(AppArguments.of(arguments).given(Launch.OPTIONS), ZonedDateTime.now(ZoneOffset.UTC))
                    .steps()
                    .forEach(step -> System.out.println(step.options().typed()));
        }
    }
}
