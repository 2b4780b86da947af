package dev.landfall.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.contract.engine.Outcome;
import dev.landfall.contract.engine.Sync;
import dev.landfall.testkit.PluginFolder;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.manual.Page;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Builds the manual's plugin from the pages' own text, against the connector API alone, installs it, and runs the pages' own tests. */
class ManualsPluginTest {
    private static final Pattern FILE = Pattern.compile("(?://|#) src/(main|test)/(?:java|resources)/(\\S+)\n");
    private static final Map<String, String> MAIN = new HashMap<>();

    private static PluginFolder plugins;
    private static URLClassLoader tests;

    @BeforeAll
    static void build(@TempDir Path folder) throws IOException {
        Map<String, String> test = new HashMap<>();
        for (String page : List.of("plugins", "add-a-source", "add-a-target")) {
            for (Page.Block block : Page.of(Path.of("docs", page + ".md")).blocks()) {
                Matcher file = FILE.matcher(block.text());
                if (file.lookingAt()) {
                    (file.group(1).equals("main") ? MAIN : test).put(file.group(2), block.text());
                }
            }
        }
        plugins = new PluginFolder();
        plugins.install(
                "forms.jar",
                PluginFolder.compile(folder.resolve("main"), PluginFolder.locationOf(Connector.class), MAIN));
        Path classes = PluginFolder.compile(folder.resolve("test"), System.getProperty("java.class.path"), test);
        tests = new URLClassLoader(new URL[] {classes.toUri().toURL()}, ManualsPluginTest.class.getClassLoader());
    }

    @AfterAll
    static void uninstall() throws IOException {
        plugins.close();
        tests.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"FormsSource", "FormsTail", "FormsTarget"})
    void eachConnectorIsSmallAndIsOnlyInThePlugin(String name) {
        assertThat(MAIN.get("com/example/" + name + ".java").lines()).hasSizeLessThan(150);
        assertThatThrownBy(() -> tests.loadClass("com.example." + name)).isInstanceOf(ClassNotFoundException.class);
        assertThat(Connectors.problems()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"FormsSourceTest, 11", "FormsTailTest, 3", "FormsTargetTest, 35"})
    void itPassesTheContractSuite(String name, int leastTests) throws ClassNotFoundException {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();

        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(tests.loadClass("com.example." + name)))
                                .build(),
                        listener);

        TestExecutionSummary summary = listener.getSummary();
        StringWriter failures = new StringWriter();
        summary.printFailuresTo(new PrintWriter(failures), 8);
        assertThat(summary.getTotalFailureCount()).as(failures::toString).isZero();
        assertThat(summary.getTestsSucceededCount()).isGreaterThanOrEqualTo(leastTests);
    }

    @Test
    void thePagesSampleLandsInPostgresWithThePluginsOwnOption(@TempDir Path drop) throws IOException {
        Files.writeString(
                drop.resolve("drinks.txt"),
                Page.of(Path.of("docs/add-a-source.md")).blocks("text").get(0));
        TestDatabase warehouse = TestServer.postgres().newDatabase("warehouse");

        Outcome outcome = Sync.into(warehouse.url())
                .from("forms:" + drop)
                .with("forms-suffix", ".txt")
                .run();

        outcome.succeeded();
        assertThat(warehouse.column("select concat_ws('|', id, name, price) from ods.drinks order by id"))
                .containsExactly("1|Green tea|3.50", "2|Water");
    }
}
