package dev.landfall.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedWarehouseTest {
    private final List<Process> others = new ArrayList<>();
    private Path home;
    private Path pidFile;

    @BeforeEach
    void chooseHome(@TempDir Path temporary) {
        home = temporary.resolve("it's my home");
        pidFile = home.resolve("warehouse/data/postmaster.pid");
    }

    @AfterEach
    void endOtherProcesses() {
        others.forEach(Process::destroy);
        others.forEach(other -> other.onExit().join());
    }

    @Test
    void itIsPrivateAndDurableAndKeepsItsDataBetweenUses() throws Exception {
        assertThat(EmbeddedWarehouse.exists(home)).isFalse();
        try (var warehouse = EmbeddedWarehouse.open(home)) {
            String url = warehouse.url("warehouse");
            run(url, "CREATE TABLE kept AS SELECT upper('é') AS letter");
            assertThat(run(url, "SHOW listen_addresses")).isEqualTo("127.0.0.1");
            assertThat(run(url, "SHOW fsync")).isEqualTo("on");
            assertThat(run(url, "SELECT string_agg(DISTINCT auth_method, ',') FROM pg_hba_file_rules"))
                    .isEqualTo("scram-sha-256");
            assertThatThrownBy(() -> run(url.replace("@", "x@"), "SELECT 1"))
                    .hasMessageContaining("password authentication failed");

            warehouse.createDatabase("My \"shop\"");
            warehouse.createDatabase("My \"shop\"");
            assertThat(run(warehouse.url("My \"shop\""), "SELECT current_database()"))
                    .isEqualTo("My \"shop\"");
        }
        assertThat(pidFile).doesNotExist();
        assertThat(EmbeddedWarehouse.exists(home)).isTrue();
        for (String file : List.of("", "warehouse", "warehouse/password")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve(file))))
                    .endsWith("------");
        }
        try (var warehouse = EmbeddedWarehouse.open(home)) {
            assertThat(run(warehouse.url("warehouse"), "TABLE kept")).isEqualTo("É");
        }
    }

    @Test
    void theLastUserInAnyProcessStopsIt() throws Exception {
        Process other = openInAnotherProcess();
        var first = EmbeddedWarehouse.open(home);
        var second = EmbeddedWarehouse.open(home);
        String url = first.url("warehouse");
        assertThat(other.inputReader().readLine()).isEqualTo(url);

        first.close();
        first.close();
        other.getOutputStream().close();
        assertThat(other.waitFor()).isZero();
        assertThat(run(url, "SELECT 1")).isEqualTo("1");

        Process last = openInAnotherProcess();
        assertThat(last.inputReader().readLine()).isEqualTo(url);
        second.close();
        assertThat(run(url, "SELECT 1")).isEqualTo("1");
        last.toHandle().destroy();
        last.waitFor();
        assertThat(pidFile).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres-*.draft-*/*", "warehouse.draft-*/data/base", "warehouse/server.log"})
    void aProcessKilledWhileSettingItUpLeavesNothingInTheWay(String sign) throws Exception {
        Process other = openInAnotherProcess();
        Await.until(sign + " appears", () -> appears(sign));
        other.destroyForcibly().waitFor();

        try (var warehouse = EmbeddedWarehouse.open(home)) {
            assertThat(run(warehouse.url("warehouse"), "SELECT 1")).isEqualTo("1");
        }
        assertThat(pidFile).doesNotExist();
    }

    @Test
    void aKilledProcessesServerIsAdoptedAndAKilledServerIsRecovered() throws Exception {
        Process other = openInAnotherProcess();
        String url = other.inputReader().readLine();
        other.destroyForcibly().waitFor();
        try (var adopted = EmbeddedWarehouse.open(home)) {
            assertThat(adopted.url("warehouse")).isEqualTo(url);
            run(url, "CREATE TABLE kept AS SELECT 42");
            var server = ProcessHandle.of(
                            Long.parseLong(Files.readAllLines(pidFile).get(0)))
                    .orElseThrow();
            server.destroyForcibly();
            Await.until("the server is dead", () -> server.info().commandLine().isEmpty());
            try (var recovered = EmbeddedWarehouse.open(home)) {
                assertThat(run(recovered.url("warehouse"), "TABLE kept")).isEqualTo("42");
            }
        }
        assertThat(pidFile).doesNotExist();
    }

    @Test
    void aPidFileThatIsEmptyOrNamesAStrangerIsReplacedAndABadSettingIsNamed() throws Exception {
        EmbeddedWarehouse.open(home).close();
        for (String stale : List.of("", ProcessHandle.current().pid() + "\n\n\n1\n\n\n\nready\n")) {
            Files.writeString(pidFile, stale);
            try (var warehouse = EmbeddedWarehouse.open(home)) {
                assertThat(run(warehouse.url("warehouse"), "SELECT 1")).isEqualTo("1");
            }
        }
        Files.writeString(home.resolve("warehouse/data/postgresql.auto.conf"), "shared_buffers = plenty\n");
        assertThatThrownBy(() -> EmbeddedWarehouse.open(home))
                .isInstanceOf(LandfallException.class)
                .hasMessageContainingAll("postgresql.auto.conf", "server.log")
                .hasMessageNotContaining("\n");
    }

    @Test
    void anUnusableHomeIsRefusedWithTheRemedy() throws IOException {
        Files.writeString(home, "a file");
        for (Path unusable : List.of(home, home.resolveSibling("cost$1"))) {
            assertThatThrownBy(() -> EmbeddedWarehouse.open(unusable))
                    .isInstanceOf(LandfallException.class)
                    .hasMessageContainingAll(unusable.toString(), "LANDFALL_HOME");
        }
    }

    private boolean appears(String glob) {
        var matcher = home.getFileSystem().getPathMatcher("glob:" + glob);
        try (var files = Files.walk(home, 3)) {
            return files.map(home::relativize).anyMatch(matcher::matches);
        } catch (IOException | UncheckedIOException stillChanging) {
            return false;
        }
    }

    private Process openInAnotherProcess() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var builder = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Holder.class.getName());
        builder.environment().put("LANDFALL_HOME", home.toString());
        Process other = builder.redirectError(Redirect.INHERIT).start();
        others.add(other);
        return other;
    }

    /** Runs a statement, and returns the first value of its result if it has one. */
    private static String run(String url, String sql) throws SQLException {
        URI uri = URI.create(url);
        String[] login = uri.getUserInfo().split(":", 2);
        String jdbcUrl = "jdbc:postgresql://" + uri.getHost() + ":" + uri.getPort() + uri.getRawPath();
        try (Connection connection = DriverManager.getConnection(jdbcUrl, login[0], login[1]);
                Statement statement = connection.createStatement()) {
            return statement.execute(sql) && statement.getResultSet().next()
                    ? statement.getResultSet().getString(1)
                    : "";
        }
    }

    /** Prints the warehouse's URL, and keeps it open until standard input ends. */
    static final class Holder {
        private Holder() {}

        public static void main(String[] args) throws IOException {
            try (var warehouse = EmbeddedWarehouse.open()) {
                System.out.println(warehouse.url("warehouse"));
                System.in.readAllBytes();
            }
        }
    }
}
