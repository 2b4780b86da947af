package dev.landfall.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.Landfall;
import dev.landfall.cli.support.Outcome;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Outcome} itself fails if a command prints the password of a test's server. */
class LedgerOptionsTest {
    private final TestDatabase source = TestServer.postgres().newDatabase("source");
    private final TestDatabase ledger = TestServer.postgres().newDatabase("ledger");
    private final String bare = ledger.url().replace(":" + ledger.password() + "@", "@");

    @TempDir
    Path folder;

    private String target() {
        return folder.resolve("out") + "/";
    }

    private Outcome sync(String... options) {
        return Outcome.of(Stream.concat(Stream.of("sync", source.url(), target()), Stream.of(options))
                .toArray(String[]::new));
    }

    private String passwordFile() throws IOException {
        return Files.writeString(folder.resolve("password"), ledger.password()).toString();
    }

    @Test
    void everyCommandThatTakesATargetTakesALedger() {
        assertThat(Landfall.COMMANDS)
                .filteredOn(command -> command.options().contains(EndpointOptions.TARGET.url()))
                .isNotEmpty()
                .allSatisfy(command -> assertThat(command.options()).containsAll(EndpointOptions.LEDGER.all()));
    }

    @Test
    void suggestedCommandsCarryTheLedgerAndNothingKeepsItsPassword() throws IOException {
        source.execute(
                "create table good (id int primary key, v text)",
                "create table bad (like good including all)",
                "insert into good values (1, '1')",
                "insert into bad values (1, 'x')");

        String out = sync("--ledger", ledger.url(), "--transform", "cast(v, integer)")
                .exits(3)
                .out();

        List<String> suggested =
                out.lines().filter(line -> line.startsWith("  landfall ")).toList();
        assertThat(suggested).hasSize(2).allSatisfy(line -> assertThat(line).contains(" --ledger " + bare));
        assertThat(out).contains("(add the password)");
        String listRejects = suggested.get(0).replace("  landfall ", "") + " --ledger-password-file " + passwordFile();
        assertThat(Outcome.of(listRejects.split(" ", -1)).exits(0).out()).contains("bad");
        assertThat(ledger.value("select database_to_xml(true, false, '')"))
                .contains("good")
                .doesNotContain(ledger.password());
        try (Stream<Path> files = Files.walk(Path.of(target()))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain(ledger.password()));
        }
    }

    @Test
    void aSavedJobReadsThePasswordFromTheEnvironmentAndRuns() throws IOException {
        source.execute("create table t (id int primary key)", "insert into t values (1)");
        Path job = folder.resolve("job.yaml");

        sync("--ledger", ledger.url(), "--save-job", job.toString()).exits(0);

        assertThat(job)
                .content()
                .contains("ledger: " + bare, "ledger-password-env: LEDGER_PASSWORD")
                .doesNotContain(ledger.password());
        Outcome.of("check", job.toString()).exits(0);
        Outcome.of(
                        "run",
                        job.toString(),
                        "--source-password-file",
                        passwordFile(),
                        "--ledger-password-file",
                        passwordFile())
                .exits(0);
        assertThat(Outcome.of("status", "--target", target(), "--ledger", ledger.url(), "--json")
                        .exits(0)
                        .json()
                        .get("tables"))
                .hasSize(1);
    }

    @Test
    void aLedgerMayBeANamedConnection() {
        source.execute("create table t (id int primary key)");
        Connections.local().put(ledger.name(), bare, ledger.password());
        try {
            sync("--ledger", ledger.name()).exits(0);
        } finally {
            Connections.local().remove(ledger.name());
        }

        assertThat(ledger.count("pg_tables where schemaname like '\\_landfall%'"))
                .isPositive();
    }

    @Test
    void aWrongOrStrayPasswordNamesTheLedgerButNotItself() throws IOException {
        source.execute("create table t (id int primary key)");

        assertThat(sync("--ledger", ledger.url().replace(ledger.password() + "@", "hunter2@"))
                        .exits(2)
                        .err())
                .contains("the ledger at")
                .doesNotContain("hunter2");
        assertThat(sync("--ledger-password-file", passwordFile()).exits(2).err())
                .contains("no ledger is");
    }

    @Test
    void flinkGetsOnlyAReferenceToThePassword() {
        Options inline = Options.of(
                OptionCatalog.ALL,
                Map.of(
                        "source",
                        List.of(bare),
                        "target",
                        List.of("s3://bucket/out/"),
                        "ledger",
                        List.of(ledger.url())));

        assertThatThrownBy(() -> FlinkOptions.forWorkers(inline)).hasMessageContaining("--ledger-password-env");
        assertThat(FlinkOptions.forWorkers(inline.with(EndpointOptions.LEDGER.passwordVariable(), List.of("LEDGER")))
                        .typed()
                        .toString())
                .contains("ledger=[" + bare + "]")
                .doesNotContain(ledger.password());
    }
}
