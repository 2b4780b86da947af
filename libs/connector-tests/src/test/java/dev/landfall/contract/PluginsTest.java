package dev.landfall.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.testkit.PluginFolder;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Installs real jars in the home's plugins folder. A process reads each path only once, so every test has names of its own. */
class PluginsTest {
    private static final String DESCRIPTOR = "META-INF/landfall-plugin.properties";
    private static final String API = PluginFolder.locationOf(Connector.class);

    private final String scheme = "s" + UUID.randomUUID();
    private PluginFolder plugins;

    @TempDir
    private Path work;

    @BeforeEach
    void open() throws IOException {
        plugins = new PluginFolder();
    }

    @AfterEach
    void close() throws IOException {
        plugins.close();
    }

    /** The classes of a target whose identity is the value of an expression. */
    private Path target(String itsScheme, String identity, String constructor, Path... libraries) throws IOException {
        String code = """
                import dev.landfall.connector.*;
                import dev.landfall.connector.option.Options;
                import dev.landfall.connector.schema.*;
                import dev.landfall.connector.target.*;
                import java.util.*;
                public class Sample implements TargetConnector, Target {
                    public Sample() { %s }
                    public List<String> schemes() { return List.of("%s"); }
                    public TargetCapabilities capabilities() { return null; }
                    public Target open(Endpoint endpoint, Options options, int channels) { return this; }
                    public String identity() { return String.valueOf(%s); }
                    public Optional<TableSchema> describe(TablePath path) { return Optional.empty(); }
                    public TableLoad newLoad(LoadSpec spec) { return null; }
                    public void abort(CommitId id) {}
                }
                """.formatted(constructor, itsScheme, identity);
        List<String> classPath = new ArrayList<>(List.of(API));
        List.of(libraries).forEach(library -> classPath.add(library.toString()));
        return PluginFolder.compile(
                Files.createTempDirectory(work, "classes"),
                String.join(File.pathSeparator, classPath),
                Map.of(
                        "Sample.java",
                        code,
                        "META-INF/services/" + TargetConnector.class.getName(),
                        "Sample",
                        DESCRIPTOR,
                        "api=1\nschemes=" + itsScheme));
    }

    private Path install(Path classes) throws IOException {
        return plugins.install(UUID.randomUUID() + ".jar", classes);
    }

    /** Another version of a library that Landfall has too. */
    private Path otherJackson() throws IOException {
        return PluginFolder.compile(
                Files.createTempDirectory(work, "library"),
                API,
                Map.of(
                        "JsonNode.java",
                        "package tools.jackson.databind; public class JsonNode { public static String version() { return \"old\"; } }"));
    }

    private static Target open(String url) {
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.TARGET, url);
        return Connectors.find(TargetConnector.class, endpoint).open(endpoint, Options.NONE, 1);
    }

    private void assertRefused(String... words) {
        assertThatThrownBy(() -> open(scheme + "://host").identity())
                .isInstanceOf(LandfallException.class)
                .hasMessageContainingAll(words);
    }

    @Test
    void aPluginBringsItsOwnVersionOfALibrary() throws IOException {
        Path library = otherJackson();
        plugins.install(
                scheme + "/plugin.jar", target(scheme, "tools.jackson.databind.JsonNode.version()", "", library));
        plugins.install(scheme + "/jackson.jar", library);

        assertThat(open(scheme + "://host").identity()).isEqualTo("old");
    }

    @Test
    void aPluginSeesNoneOfLandfallsLibraries() throws IOException {
        install(target(scheme, "tools.jackson.databind.JsonNode.version()", "", otherJackson()));

        assertRefused("It needs the class tools.jackson.databind.JsonNode");
    }

    @Test
    void aCopyOfTheApiInAPluginIsIgnored() throws IOException {
        plugins.install(scheme + "/plugin.jar", target(scheme, "1", ""));
        plugins.install(
                scheme + "/api.jar",
                PluginFolder.compile(
                        work.resolve("api"),
                        API,
                        Map.of("Target.java", "package dev.landfall.connector.target; public interface Target {}")));

        assertThat(open(scheme + "://host").identity()).isEqualTo("1");
    }

    @Test
    void whatAPluginReturnsRunsWithItsLoaderToo() throws IOException {
        String ownLoader = "Thread.currentThread().getContextClassLoader() == getClass().getClassLoader()";
        install(target(scheme, ownLoader, "if (!(" + ownLoader + ")) throw new IllegalStateException();"));
        ClassLoader before = Thread.currentThread().getContextClassLoader();

        assertThat(open(scheme + "://host").identity()).isEqualTo("true");
        assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(before);
    }

    @Test
    void whatAPluginCallsBackRunsWithLandfallsLoader() throws Exception {
        String code = """
                import dev.landfall.connector.change.*;
                public class Ticks implements ChangeSourceConnector {
                    public java.util.List<String> schemes() { return java.util.List.of("%s"); }
                    public ChangeSource open(dev.landfall.connector.Endpoint e, dev.landfall.connector.option.Options o) {
                        return (collector, listener) -> { collector.abort(); throw new InterruptedException(); };
                    }
                }
                """.formatted(scheme);
        install(PluginFolder.compile(
                work,
                API,
                Map.of(
                        "Ticks.java",
                        code,
                        "META-INF/services/" + ChangeSourceConnector.class.getName(),
                        "Ticks",
                        DESCRIPTOR,
                        "api=1\nschemes=" + scheme)));
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, scheme + "://");
        ChangeSource source =
                Connectors.find(ChangeSourceConnector.class, endpoint).open(endpoint, Options.NONE);
        List<ClassLoader> seen = new ArrayList<>();
        Collector collector = (Collector) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Collector.class}, (proxy, method, arguments) -> {
                    seen.add(Thread.currentThread().getContextClassLoader());
                    return null;
                });

        assertThatThrownBy(() -> source.run(collector, null)).isInstanceOf(InterruptedException.class);

        assertThat(seen).containsExactly(Thread.currentThread().getContextClassLoader());
    }

    @Test
    void aBrokenPluginIsNotLoadedForAnotherScheme() throws IOException {
        Path mark = work.resolve("loaded");
        Path broken = install(target(
                scheme,
                "1",
                "new java.io.File(\"" + mark + "\").mkdir(); throw new IllegalStateException(\"no licence\");"));
        install(target("other" + scheme, "2", ""));
        Path damaged = Files.writeString(plugins.path().resolve(scheme + ".jar"), "half a download");

        assertThat(open("other" + scheme + "://host").identity()).isEqualTo("2");
        assertThat(Connectors.serving(TargetConnector.class, "broken")).isPresent();
        assertThatThrownBy(() -> open("unknown://host"))
                .hasMessageContainingAll(
                        "A target cannot be unknown://", "adds " + scheme, damaged + " cannot be used");
        assertThat(mark).doesNotExist();

        assertRefused(broken.toString(), "no licence");
        assertThat(mark).exists();
        assertThat(Connectors.all(TargetConnector.class))
                .flatMap(Connector::schemes)
                .containsExactly("broken", "other" + scheme);
        assertThat(Connectors.problems()).hasSize(2);
    }

    @Test
    void aPluginForAnotherApiIsRefused() throws IOException {
        Path classes = target(scheme, "1", "");
        Files.writeString(classes.resolve(DESCRIPTOR), "api=2\nschemes=" + scheme);
        install(classes);

        assertRefused("api=2", "version 1 of the connector API");
    }

    @Test
    void aPluginForALaterJavaIsRefused() throws IOException {
        Path classes = target(scheme, "1", "");
        byte[] code = Files.readAllBytes(classes.resolve("Sample.class"));
        code[7] = 120;
        Files.write(classes.resolve("Sample.class"), code);
        install(classes);

        assertRefused("compiled for a later Java");
    }

    @Test
    void aJarWithNoDescriptorIsNamed() throws IOException {
        Path classes = target(scheme, "1", "");
        Files.delete(classes.resolve(DESCRIPTOR));

        assertRefused(install(classes).toString(), "It has no " + DESCRIPTOR);
    }

    @Test
    void twoPluginsForOneSchemeAreBothNamed() throws IOException {
        Path classes = target(scheme, "1", "");

        assertRefused(
                "Several plugins serve",
                install(classes).toString(),
                install(classes).toString());
    }

    @Test
    void aPluginCannotTakeTheSchemeOfABuiltInConnector() throws IOException {
        install(target("broken", "1", ""));

        assertThat(Connectors.serving(TargetConnector.class, "broken")).containsInstanceOf(BrokenTarget.class);
        assertThat(Connectors.problems()).singleElement().asString().contains("broken://, which is built in");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aPluginThatOthersCanChangeIsRefused(int foldersUp) throws IOException {
        Path open = plugins.install(scheme + "/plugin.jar", target(scheme, "1", ""));
        for (int i = 0; i < foldersUp; i++) {
            open = open.getParent();
        }
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-xrwx"));
        assertRefused("other users can change " + open + ".", "chmod");

        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-xr-x"));

        assertThat(open(scheme + "://host").identity()).isEqualTo("1");
    }

    @Test
    void aPluginsSchemeMayBeFollowedByAPathOrAUrl() throws IOException {
        assertThatThrownBy(() -> Endpoint.parse(Endpoint.Role.TARGET, scheme + ":./lake"))
                .hasMessageContaining("not a URL");
        install(target(scheme, "1", ""));

        assertThat(Endpoint.parse(Endpoint.Role.TARGET, scheme + ":./lake").address())
                .isEqualTo("./lake");
        Endpoint nested = Endpoint.parse(Endpoint.Role.TARGET, scheme + ":s3://key:secret@bucket/lake");
        assertThat(List.of(nested.scheme(), nested.address(), nested.password()))
                .containsExactly(scheme, "s3://key@bucket/lake", "secret");
        assertThatThrownBy(() -> Endpoint.parse(Endpoint.Role.TARGET, scheme + ":secret@host"))
                .hasMessageContaining("not a URL")
                .hasMessageNotContaining("secret");
    }
}
