package dev.landfall.cli.security;

import static dev.landfall.testkit.Leaks.IN_URL;
import static dev.landfall.testkit.Leaks.PASSWORD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.connection.Connections;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.Parrot;
import dev.landfall.testkit.Programs;
import dev.landfall.testkit.TestMosquitto;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.files.FileServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/**
 * Sends a marked password down each path. {@link Outcome} and {@link Relayed} search whatever is printed, and the ledger is
 * searched after each test. The tests of Kafka, AMQP, the task, the stream apps and Data Flow do likewise.
 */
class SecretsIT {
    private static final Map<String, FileServer> STORES = new HashMap<>();
    private static final int MQTT_PORT = TestServer.freePort();
    private static final String ROWS = "id,note\n1,one\n2,two\n";

    private static TestMosquitto mosquitto;
    private static Mirroring api;
    private static Path passwordFile;

    private final Site site = new Site("postgresql");
    private final Path folder;

    SecretsIT(@TempDir Path folder) {
        this.folder = folder;
    }

    @BeforeAll
    static void start(@TempDir Path shared) throws IOException {
        passwordFile = Files.writeString(shared.resolve("password"), PASSWORD);
        for (FileServer.Kind kind : List.of(FileServer.Kind.SFTP, FileServer.Kind.FTP, FileServer.Kind.S3)) {
            FileServer store = FileServer.start(kind);
            STORES.put(kind.name().toLowerCase(Locale.ROOT), store);
            Files.setLastModifiedTime(
                    Files.writeString(store.folder().resolve("orders.csv"), ROWS), FileTime.fromMillis(0));
        }
        Path accounts = shared.resolve("accounts");
        Programs.run("mosquitto_passwd", new byte[0], List.of("-b", "-c", accounts.toString(), "me", PASSWORD));
        mosquitto = new TestMosquitto(shared, TestMosquitto.listener(MQTT_PORT), "password_file " + accounts);
        api = new Mirroring();
    }

    @AfterAll
    static void stop() {
        STORES.values().forEach(FileServer::close);
        mosquitto.close();
        api.close();
    }

    @AfterEach
    void searchTheLedger() {
        Leaks.assertNoneIn(site.warehouse);
    }

    private String url(String kind) {
        return switch (kind) {
            case "postgresql" -> site.source();
            case "mysql", "mariadb" -> new Site(kind).source();
            case "jdbc" ->
                "jdbc:postgresql://127.0.0.1:%s/%s?user=%s&password=%s"
                        .formatted(site.shop.port(), site.shop.name(), site.reader, IN_URL);
            case "sftp", "ftp", "s3" -> STORES.get(kind).url("orders.csv");
            case "http" -> api.url("me:" + IN_URL + "@", "/orders");
            case "mqtt" -> "mqtt://me:%s@127.0.0.1:%s".formatted(IN_URL, MQTT_PORT);
            default -> "%s://me:%s@127.0.0.1:%s".formatted(kind, IN_URL, TestServer.freePort());
        };
    }

    private Outcome sync(String source, String... options) {
        return Outcome.of(Stream.concat(Stream.of("sync", source, site.target()), Stream.of(options))
                .toArray(String[]::new));
    }

    private static void assertFails(Outcome outcome) {
        assertThat(outcome.exitCode()).as(outcome.toString()).isBetween(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "jdbc", "sftp", "ftp", "s3", "http"})
    void aLoadShowsNoPasswordWhetherItWorksOrFails(String kind) throws IOException {
        String url = url(kind);
        sync(url, "--dry-run").exits(0);
        sync(url, "--save-job=" + folder.resolve("job.yaml")).exits(0);
        assertThat(sync(url, "--json").exits(0).table().get("written").asInt()).isPositive();
        Outcome.of("status", "--json", "--target", site.target()).exits(0);
        Outcome.of("connection", "test", url).exits(0);
        // A table that fails brings a command to run again.
        assertFails(sync(url, "--name=other", "--pre-sql=nonsense", "--json"));

        String wrong = url.replace(IN_URL, IN_URL + "x");
        String unreachable = url.replaceFirst("127.0.0.1:\\d+", "127.0.0.1:" + TestServer.freePort());
        assertThat(sync(wrong, "--json").exits(2).err()).containsAnyOf("Cannot log in", "login", "HTTP 401");
        assertFails(Outcome.of("connection", "test", wrong, "--json"));
        assertFails(Outcome.of("connection", "test", unreachable));
        Leaks.assertNoneIn(folder, file -> false);
    }

    @Test
    void aSubscriberShowsNoPasswordWhetherItWorksOrFails() {
        try (Relayed sync = Relayed.of(url("mqtt"), site.target(), "topic=t")) {
            sync.await("it has subscribed", () -> sync.notices().contains("Subscribed"));
            mosquitto.publish("t", 1, Stream.of("{\"id\":1}", "{oops"));
            sync.await("a message is rejected", () -> site.warehouse.count("_landfall.rejects") == 1);
        }
        assertThat(sync(url("mqtt").replace(IN_URL, IN_URL + "x"), "--topic=t", "--json")
                        .exits(2)
                        .err())
                .contains("refuses the login");
        assertFails(Outcome.of("connection", "test", url("amqp")));
        assertFails(Outcome.of("connection", "test", url("mqtts")));
    }

    @Test
    void aMalformedUrlIsNeitherQuotedNorSaved() throws IOException {
        List<String> malformed = new ArrayList<>(List.of(
                site.source().replace("://", ":/"),
                site.source().replace("://", "//"),
                "x" + site.source(),
                "x" + url("jdbc")));
        for (String kind : List.of("postgresql", "jdbc", "sftp", "ftp", "s3", "http", "mqtt", "kafka", "amqp")) {
            String url = url(kind);
            String noPort = url.replaceFirst("(127.0.0.1):\\d+", "$1:port");
            malformed.add(url.replaceFirst("@", "").replace("?user", "&user"));
            malformed.add(noPort.replace(IN_URL, PASSWORD));
            malformed.add(noPort.replace(":" + IN_URL, "") + (url.contains("?") ? "&" : "?") + "sslpassword=" + IN_URL);
        }

        for (String url : malformed) {
            assertFails(url.matches("(mqtt|kafka|amqp).*") ? sync(url, "--topic=t") : sync(url, "--json"));
            sync(url, "--save-job=" + Files.createTempDirectory(folder, "job").resolve("job.yaml"));
        }
        malformed.subList(0, 10).forEach(url -> assertFails(Outcome.of("sync", site.source(), url)));
        Leaks.assertNoneIn(folder, file -> false);
    }

    @Test
    void aUrlInTheWrongPlaceIsQuotedWithoutItsPassword() {
        for (String url : List.of(site.source(), url("jdbc"))) {
            for (String words : List.of(
                    "@",
                    "run @",
                    "check @",
                    "query @ @",
                    "sync @ @ @",
                    "sync --channels @ @",
                    "sync --mode @ @",
                    "sync --model @ .",
                    "sync --driver @ @",
                    "sync --source-password @",
                    "sync --follow=@",
                    "rejects replay @",
                    "connection remove @")) {
                assertFails(Outcome.of(Stream.concat(
                                Stream.of(words.split(" ", -1)).map(word -> word.replace("@", url)),
                                words.matches("(sync --|rejects|query).*")
                                        ? Stream.of("--target", site.target())
                                        : Stream.empty())
                        .toArray(String[]::new)));
            }
        }
    }

    @Test
    void aSecretGivenInPlaceOfItsReferenceIsNotQuoted() {
        for (String option :
                List.of("source-password", "source-password-env", "source-password-file", "webhook", "webhook-env")) {
            sync(site.source(), "--" + option + "=" + PASSWORD, "--json").exits(2);
        }
        for (String option : List.of(
                "header-env=X-Key=",
                "header-file=X-Key=",
                "header=",
                "header=Bearer ",
                "header-env=",
                "token-url=",
                "tls-key=")) {
            sync(api.url("", "/orders"), "--" + option + PASSWORD).exits(2);
        }
        for (String key : List.of("@", "'@'", "env:@", "file:@", "@, @")) {
            sync(site.source(), "--transform=hash(note, " + key.replace("@", site.shop.password()) + ")")
                    .exits(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "ftp", "mqtt"})
    void aServerThatQuotesThePasswordIsNotQuotedInTurn(String scheme) throws IOException {
        try (Parrot parrot = new Parrot(scheme)) {
            String url = "%s://me:%s@127.0.0.1:%s%s"
                    .formatted(scheme, IN_URL, parrot.port(), scheme.equals("mqtt") ? "" : "/shop");
            assertFails(scheme.equals("mqtt") ? sync(url, "--topic=t") : sync(url, "--retries=0"));
            assertFails(Outcome.of("connection", "test", url));
            assertThat(parrot.quoted()).isGreaterThan(1);
        }
    }

    @Test
    void anApiThatQuotesTheLoginIsNotQuotedInTurn() {
        String password = "--source-password-file=" + passwordFile;
        for (String login : List.of(
                "--auth=bearer",
                "--auth=basic",
                "--source-user=me",
                "--auth=api-key",
                "--api-key-param=k",
                "--source-user=me --token-url=URL/token",
                "--header-file=X-Other=FILE")) {
            String[] options = Stream.concat(
                            Stream.of(login.split(" ", -1)), Stream.of(password, "--take-over", "--json"))
                    .map(option -> option.replace("URL", api.url("", "")).replace("FILE", passwordFile.toString()))
                    .toArray(String[]::new);
            sync(api.url("", "/orders"), options).exits(0);
            assertThat(sync(api.url("", "/401"), options).exits(2).err()).contains("Refused: ", "***");
        }
        for (String failure : List.of("/400/text", "/200", "/200/html", "/302")) {
            sync(api.url("", failure), password, "--api-key-param=k").exits(1);
        }
    }

    @Test
    void aUsersDriverThatQuotesItsUrlIsNotQuotedInTurn() {
        String secret = site.shop.password();
        FileDatabase shop =
                FileDatabase.h2(folder + "/shop;USER=me;PASSWORD=" + secret, "create table t as select 1 as id");
        String driver = "--driver=" + shop.jar();

        sync(shop.url(), driver).exits(0);
        assertFails(sync(shop.url() + "x", driver));
        assertFails(sync("jdbc:h2:shop;PASSWORD=" + PASSWORD, driver));
        assertFails(sync("jdbc:h2:" + folder + "/shop;USER=me;PASSWORD=" + PASSWORD + ";NONSENSE", driver));
        assertFails(sync("jdbc:unknown://me:" + IN_URL + "@127.0.0.1/shop", driver));
    }

    @Test
    void aRejectedRowAndItsAlertHaveNoPasswordNoHashKeyAndNoWebhook() {
        String[] options = {
            "--name=s",
            "--transform=hash(note, file:" + passwordFile + ")",
            "--webhook=" + api.url("", "/400/" + IN_URL)
        };
        sync(site.source(), options).exits(0);
        site.warehouse.execute("alter table ods.s_orders add check (id < 4)");
        site.shop.execute("insert into orders values (4, 4, 'four')");

        assertThat(sync(site.source(), options).exits(3).err()).contains("HTTP 400");

        assertThat(api.lastBody()).contains("s_orders");
        Leaks.assertNoneIn("the alert", api.lastBody());
        assertThat(Outcome.of("rejects", "export", "--target", site.target())
                        .exits(0)
                        .out())
                .contains("\"4\"");
        Outcome.of("verify", site.source(), site.target(), "--name=s", "--json").exits(0);
    }

    @Test
    void aJobFileIsNotQuotedWhereverItIsBroken() throws IOException {
        String yaml = "source: %s\ntarget: '%s'\nname: s\n".formatted(site.source(), site.target());
        String login =
                "'username': '%s', 'password': %s, 'column': ['*'], 'connection': [{'table': ['%s'], 'jdbcUrl': %s}]"
                        .replace('\'', '"');
        String server = "\"jdbc:postgresql://127.0.0.1:" + site.shop.port() + "/";
        String password = JsonMapper.shared().writeValueAsString(PASSWORD);
        site.warehouse.execute("set role " + site.loader, "create table ods.copy (id int, version int, note text)");
        String datax = """
                {"job": {"content": [{"reader": {"name": "postgresqlreader", "parameter": {%s}},
                                      "writer": {"name": "postgresqlwriter", "parameter": {%s}}}]}}
                """.formatted(
                        login.formatted(site.reader, password, "orders", "[" + server + site.shop.name() + "\"]"),
                        login.formatted(site.loader, password, "ods.copy", server + site.warehouse.name() + "\""));

        for (Map.Entry<String, String> job :
                Map.of("job.yaml", yaml, "job.json", datax).entrySet()) {
            Path file = Files.writeString(folder.resolve(job.getKey()), job.getValue());
            Outcome.of("run", file.toString(), "--dry-run").exits(0);
            Outcome.of("run", file.toString(), "--json").exits(0);
            Path saved = Files.createTempDirectory(folder, "saved");
            Outcome.of("run", file.toString(), "--save-job=" + saved.resolve("job.yaml"))
                    .exits(0);
            Leaks.assertNoneIn(saved, kept -> false);
        }
        String plain = site.shop.password();
        for (String broken : List.of(
                yaml.replace("'\n", "\n"),
                yaml.replace("source: ", "source "),
                yaml.replace("source: ", "source:"),
                yaml.replace("source: ", "source: {"),
                yaml.replace("source: ", "source: *"),
                yaml.replace("source: ", "source: !"),
                yaml.replace("source: ", "sorce: "),
                yaml + "source-password: " + plain,
                yaml + "source-password-env: " + plain,
                datax.replace(password, plain),
                datax.replace(password, "\"" + PASSWORD + "\""),
                datax.replace(password, "[" + password + "]"),
                datax.replace("\"password\"", "\"pasword\""),
                datax.replace("\"password\": ", ""),
                datax.replace(site.reader, "nobody"))) {
            String file = Files.writeString(folder.resolve(broken.startsWith("{") ? "job.json" : "job.yaml"), broken)
                    .toString();
            assertFails(Outcome.of("run", file, "--json"));
            Outcome.of("check", file);
        }
    }

    @Test
    void namedConnectionsAndTheMostVerboseLogsLeaveThePasswordInItsOwnFile() throws Exception {
        Map<String, String> environment =
                LandfallProcess.verbose(Map.of("LANDFALL_HOME", folder.toString(), "SECRET", PASSWORD));
        String sftp = STORES.get("sftp").url("copy.csv").replace(":" + IN_URL, "");

        try (Parrot parrot = new Parrot("postgresql")) {
            String url = "postgresql://me@127.0.0.1:" + parrot.port() + "/shop";
            assertThat(LandfallProcess.run(
                                    environment, "query", "select 1", "--target", url, "--target-password-env=SECRET")
                            .exits(2)
                            .err())
                    .contains("Caused by: org.postgresql", "No login with ***");
        }
        new Connections(folder).put("shop", url("mysql"), null);
        assertThat(LandfallProcess.run(environment, "sync", "shop", sftp, "--target-password-env=SECRET")
                        .exits(0)
                        .err())
                .contains("DEBUG");

        assertThat(STORES.get("sftp").folder().resolve("copy.csv")).content().contains("three");
        Leaks.assertNoneIn(folder, folder.resolve("connections/shop.json")::equals);
    }

    @Test
    void aRunningCaptureHasNoPasswordInItsArgumentsMetricsOrLog() throws Exception {
        Site from = new Site("mariadb");
        from.allowCapture();
        int port = TestServer.freePort();
        try (LandfallProcess capture = new LandfallProcess(
                LandfallProcess.verbose(Map.of("LANDFALL_HOME", folder.toString(), "MYSQL_PWD", PASSWORD)),
                "sync",
                from.shop.url("mariadb", from.reader, ""),
                from.warehouse.url("mariadb", from.loader, ""),
                "--target-password-file=" + passwordFile,
                "--name=s",
                "--follow",
                "--metrics-port=" + port)) {
            Await.until("the copy lands", from::isEqual);

            Leaks.assertNoneIn(ProcessHandle.of(capture.pid()).orElseThrow());
            Await.until("the table has metrics", () -> metrics(port).contains("landfall_"));
            Leaks.assertNoneIn("the metrics", metrics(port));
            capture.signal("TERM");
            capture.await().exits(0);
        }
        Leaks.assertNoneIn(from.warehouse);
        Leaks.assertNoneIn(folder, file -> false);
    }

    private static String metrics(int port) {
        try (InputStream page =
                URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
            return new String(page.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
